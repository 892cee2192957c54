import { servedBy } from 'fallchain';
import { callOptions } from 'fallchain/openai';
import { answer, overloaded } from 'fallchain/testing';
import { describe, expect, it } from 'vitest';
import { messages, model, setUp } from './support.ts';

const pooled = (scripts = {}) => setUp(scripts, { entries: [{ pool: ['a/A', 'b/B'] }, 'b/C'] });
const routeOf = (result) => servedBy(result).route;
const again = { role: 'user', content: 'And then?' };

/** Each asks once, and gives the answer and the fields with which to carry on from it. */
const TURNS = {
  async chat(client, { messages: earlier = messages }) {
    const result = await client.chat.completions.create({ model, messages: earlier });
    return [result, { messages: [...earlier, result.choices[0].message, again] }];
  },
  async 'chat .stream()'(client, { messages: earlier = messages }) {
    const result = await client.chat.completions.stream({ model, messages: earlier }).finalChatCompletion();
    return [result, { messages: [...earlier, result.choices[0].message, again] }];
  },
  async 'Responses, by its output'(client, { input = messages }) {
    const result = await client.responses.stream({ model, input }).finalResponse();
    return [result, { input: [...input, ...result.output, again] }];
  },
  async 'Responses, by its id'(client, fields) {
    const result = await client.responses.create({ model, input: 'Hi', ...fields });
    return [result, { previous_response_id: result.id }];
  },
};

describe.each(Object.entries(TURNS))('%s', (_name, ask) => {
  it('each conversation stays on the member that began it, the first included', async () => {
    const { client, mock } = pooled();
    const begun = [await ask(client, {}), await ask(client, {})];
    expect(begun.map(([result]) => routeOf(result)).sort()).toEqual(['a/A', 'b/B']);
    for (const [first, saved] of begun) {
      let fields = saved;
      for (let turn = 0; turn < 3; turn++) {
        const [result, next] = await ask(client, JSON.parse(JSON.stringify(fields)));
        expect(routeOf(result)).toBe(routeOf(first));
        fields = next;
      }
    }
    expect(
      mock
        .requests()
        .map(({ rawBody }) => rawBody)
        .join(),
    ).not.toContain('fallchain');
  });
});

it('conversations that were saved without stamps share the load, or follow their affinity key', async () => {
  const { client } = pooled();
  const body = { model, messages: [...messages, { role: 'assistant', content: 'Hi.' }, again] };
  const routes = async (options?) => {
    const seen = new Set();
    for (let n = 0; n < 4; n++) seen.add(routeOf(await client.chat.completions.create(body, options)));
    return seen.size;
  };
  expect([await routes(), await routes(callOptions({ affinity: 'chat-7' }))]).toEqual([2, 1]);
});

it.each([false, true])(
  'a member whose headers say that it is spent is avoided (stream: %s)',
  async (stream) => {
    const headers = { 'x-ratelimit-remaining-requests': '0', 'x-ratelimit-reset-requests': '30s' };
    const { client, mock } = pooled({ A: answer({ headers }) });
    for (let n = 0; n < 4; n++)
      await (await client.responses.create({ model, input: 'Hi', stream }).asResponse()).text();
    expect([mock.count('A'), mock.count('B')]).toEqual([1, 3]);
  },
);

it('a call leaves the pool only when no member can serve', async () => {
  const { client, mock } = pooled({ A: overloaded() });
  expect(routeOf(await client.images.generate({ model, prompt: 'A fjord' }))).toBe('b/B');
  mock.script({ B: overloaded() });
  expect(routeOf(await client.audio.speech.create({ model, input: 'Hi', voice: 'ash' }))).toBe('b/C');
});
