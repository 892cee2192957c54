import { fallbackClient } from 'fallchain/openai';
import OpenAI from 'openai';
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

export function subjects({ chunks, messages: count, chainLength }) {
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
