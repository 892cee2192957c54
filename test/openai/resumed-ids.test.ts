import { callOptions, fallbackClient } from 'fallchain/openai';
import { answer, endEarly, overloaded } from 'fallchain/testing';
import { describe, expect, it, vi } from 'vitest';
import { ResumedStore } from '../../adapters/openai/responses/resumed-store.ts';
import { clientOf, fallbacksOf, mockFetch, model } from './support.ts';

const TEXT = ['Oslo lies ', 'at the head ', 'of a fjord.'];
const WHOLE = TEXT.join('');
const TURNS = [
  { role: 'user', content: 'Where is Oslo?' },
  { role: 'assistant', content: WHOLE },
  { role: 'user', content: 'And Bergen?' },
];

/** Resumes one response, on providers that say that they store theirs. */
async function resumed({
  A = endEarly(2, { text: TEXT }),
  B = {},
  body = {},
  options = {},
  config = {},
} = {}) {
  const mock = mockFetch({ A: [A, 'Next.'], B: [answer({ text: TEXT, ...B }), 'Next.'] });
  const deleted = [];
  vi.stubGlobal('fetch', async (url, init) => {
    if (init.method === 'DELETE') {
      deleted.push([String(url), init.headers.get('authorization')]);
      return Response.json({ deleted: true });
    }
    const response = await mock.fetch(url, init);
    const stored = `"object":"response","store":${JSON.parse(init.body).store ?? true}`;
    return new Response((await response.text()).replaceAll('"object":"response"', stored), response);
  });
  const fallbacks = fallbacksOf(['a/A', 'b/B'], config);
  const client = fallbackClient(fallbacks, { a: clientOf('a'), b: clientOf('b') });
  const final = await client.responses
    .stream({ model, input: 'Where is Oslo?', ...body }, options)
    .finalResponse();
  fallbacks.reset();
  async function follow(fields = {}, given = options) {
    await client.responses.create(
      { model, input: 'And Bergen?', previous_response_id: final.id, ...fields },
      given,
    );
    return mock.requests().at(-1).body;
  }
  return { client, mock, final, follow, deleted };
}

describe("a resumed response's id", () => {
  it.each([
    ['the primary', {}, {}, 'A'],
    ['a backup', { A: overloaded() }, {}, 'B'],
    ['a provider that is named', {}, { model: 'b/Other' }, 'Other'],
  ])('gives %s the turns that the caller had', async (_who, scripts, fields, asked) => {
    const { mock, follow } = await resumed();
    mock.script(scripts);
    expect(await follow(fields)).toEqual({ model: asked, input: TURNS });
  });

  it.each([
    ['after reasoning alone', { A: endEarly('reasoning', { reasoning: ['Let me ', 'think.'] }) }],
    ['with fitting off', { config: { fitHistory: false } }],
  ])('does so %s', async (_when, settings) => {
    expect(await (await resumed(settings)).follow()).toEqual({ model: 'A', input: TURNS });
  });

  it("takes the result of the backup's tool call", async () => {
    const { follow } = await resumed({ B: { toolCalls: [{ id: 'call_1', name: 'look', input: {} }] } });
    const { input } = await follow({
      input: [{ type: 'function_call_output', call_id: 'call_1', output: 'Seen.' }],
    });
    expect(input).toMatchObject([
      ...TURNS.slice(0, 2),
      { call_id: 'call_1', name: 'look' },
      { call_id: 'call_1' },
    ]);
  });

  it('retrieves the whole answer, until it is deleted', async () => {
    const { client, final, follow, deleted } = await resumed();
    expect(deleted).toEqual([]);
    expect(await client.responses.retrieve(final.id)).toMatchObject({ id: final.id, output_text: WHOLE });
    await client.responses.delete(final.id);
    expect(deleted.map(([url]) => url)).toEqual([`https://a.test/v1/responses/${final.id}`]);
    await expect(follow()).rejects.toThrow('Send its output');
  });

  const tenant = (key) =>
    callOptions({ credentialProvider: 'a', headers: { Authorization: `Bearer ${key}` } });

  it("shows nothing to another tenant's key", async () => {
    const { follow } = await resumed({ options: tenant('one') });
    expect((await follow({}, tenant('two'))).input).toBe('And Bergen?');
    expect((await follow()).input).toEqual(TURNS);
  });

  it('keeps nothing under store: false', async () => {
    const { follow, deleted } = await resumed({ body: { store: false } });
    expect([(await follow()).input, deleted]).toEqual(['And Bergen?', []]);
  });
});

it.runIf(process.env.FALLCHAIN_FULL)(
  'the store drops its oldest content when it is full, and still knows the id',
  () => {
    const store = new ResumedStore();
    for (const key of ['a', 'b']) store.set(key, { input: ['x'.repeat(17 * 1024 * 1024)], response: {} });
    expect([store.has('a'), store.get('a'), store.get('b').response]).toEqual([true, undefined, {}]);
  },
);
