import { createFallbacks } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import OpenAI from 'openai';
import { inChild } from '../support/in-child.ts';
import { printTable, rounded } from '../support/table.ts';
import { drain, roleAt, slottedFallbacks, times } from './shapes.ts';

const event = (delta, finish_reason = null) =>
  `data: ${JSON.stringify({ id: '1', model: 'model-0', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;

/** The client has no model to stand in for, so its `fetch` answers at once, with an event in each read. */
export function instantClient(chunks) {
  const message = { role: 'assistant', content: 'word' };
  const whole = JSON.stringify({ model: 'model-0', choices: [{ index: 0, message, finish_reason: 'stop' }] });
  const events = [...times(chunks, () => event({ content: 'word ' })), event({}, 'stop'), 'data: [DONE]\n\n'];
  const bytes = events.map((text) => new TextEncoder().encode(text));
  const fetch = async () =>
    chunks
      ? new Response(ReadableStream.from(bytes), { headers: { 'content-type': 'text/event-stream' } })
      : new Response(whole, { headers: { 'content-type': 'application/json' } });
  return new OpenAI({ apiKey: 'key', baseURL: 'http://mock.invalid/v1', fetch });
}

const vector = Buffer.from(new Float32Array(1536).buffer).toString('base64');
const file = new File([new Uint8Array(16_000)], 'sound.mp3');

/** For each other kind of model: the provider's reply, and a call. */
const OTHER_KINDS = {
  embedding: [
    () => Response.json({ data: [{ index: 0, embedding: vector }] }),
    ({ embeddings }, model) => embeddings.create({ model, input: 'word' }),
  ],
  image: [
    () => Response.json({ data: [{ b64_json: 'AAAA' }] }),
    ({ images }, model) => images.generate({ model, prompt: 'word' }),
  ],
  speech: [
    () => new Response(new Uint8Array(16_000), { headers: { 'content-type': 'audio/mpeg' } }),
    async ({ audio }, model) =>
      (await audio.speech.create({ model, input: 'word', voice: 'ash' })).arrayBuffer(),
  ],
  transcription: [
    () => Response.json({ text: 'word' }),
    ({ audio }, model) => audio.transcriptions.create({ model, file }),
  ],
};

function subjectsOfKind(kind) {
  const [reply, call] = OTHER_KINDS[kind];
  const instant = new OpenAI({
    apiKey: 'key',
    baseURL: 'http://mock.invalid/v1',
    fetch: async () => reply(),
  });
  const fallbacks = createFallbacks({ chains: [{ id: 'Auto', entries: ['east/model', 'west/model'] }] });
  const client = fallbackClient(fallbacks, { east: instant, west: instant });
  return { bare: () => call(instant, 'model'), fallchain: () => call(client, 'FallbacksChain/Auto') };
}

export function subjects({ kind, chunks, messages: count, chainLength }) {
  if (kind) return subjectsOfKind(kind);
  const instant = instantClient(chunks);
  const messages = times(count, (index) => ({ role: roleAt(index, count), content: `message ${index}` }));
  const calling = ({ chat }, model) =>
    chunks
      ? () => drain(chat.completions.create({ model, messages, stream: true }))
      : () => chat.completions.create({ model, messages });
  return {
    bare: calling(instant, 'model-0'),
    fallchain: calling(fallbackClient(slottedFallbacks(chainLength), { instant }), 'FallbacksChain/Auto'),
  };
}

export async function overheadOfKinds() {
  const rows = [];
  for (const kind of Object.keys(OTHER_KINDS)) {
    const { bare, fallchain } = await inChild(new URL('measure.ts', import.meta.url), 'measure', 'openai', {
      kind,
    });
    rows.push({ Kind: kind, bare: rounded(bare), fallchain: rounded(fallchain) });
  }
  printTable('openai, other kinds of model: µs a call for the bare client, and µs added to it', rows);
}
