import { fallbackClient } from 'fallchain/openai';
import { expect, it } from 'vitest';
import {
  clientOf,
  failureOf,
  fallbacksOf,
  messages,
  mockFetch,
  model,
  sse,
  textOf,
  trail,
} from './support.ts';

const chunk = (delta, finish_reason = null, rest = {}) => ({
  id: 'one',
  choices: [{ index: 0, delta, finish_reason }],
  ...rest,
});
const usage = { prompt_tokens: 1, completion_tokens: 1 };
const call = (json) => ({ tool_calls: [{ index: 0, function: { name: 'look', arguments: json } }] });

/** The primary sends these events and `tail`, and then its connection breaks. */
function breakingAfter(events, tail = '') {
  const mock = mockFetch();
  const { body, headers } = sse(...events);
  async function* bytes() {
    yield Buffer.from(body + tail);
    await new Promise(setImmediate);
    throw new TypeError('terminated', { cause: Object.assign(new Error('reset'), { code: 'ECONNRESET' }) });
  }
  const fetch = async () => new Response(ReadableStream.from(bytes()), { headers });
  const providers = { a: clientOf('a', { fetch }), b: clientOf('b') };
  return { mock, client: fallbackClient(fallbacksOf(['a/A', 'b/B']), providers) };
}

it.each([
  ['a finish chunk', [chunk({ content: 'Oslo.' }), chunk({}, 'stop')], ''],
  ['half of the usage', [chunk({ content: 'Oslo.' }), chunk({}, 'stop')], 'data: {"usa'],
  [
    'a finish that comes with the last words',
    [chunk({ content: 'Os' }), chunk({ content: 'lo.' }, 'stop')],
    '',
  ],
  ['one chunk with the text, finish and usage', [chunk({ content: 'Oslo.' }, 'stop', { usage })], ''],
])('a break after %s costs nothing', async (_what, events, tail) => {
  const { client, mock } = breakingAfter(events, tail);
  const stream = await client.chat.completions.create({ model, messages, stream: true });
  expect([await textOf(stream), trail(stream), mock.count()]).toEqual(['Oslo.', ['a/A ok'], 0]);
});

it('nor does one after response.completed', async () => {
  const { client } = breakingAfter([
    { type: 'response.output_text.delta', delta: 'Oslo.' },
    { type: 'response.completed', response: { status: 'completed', output: [] } },
  ]);
  const stream = await client.responses.create({ model, input: 'Hi', stream: true });
  expect([await textOf(stream), trail(stream)]).toEqual(['Oslo.', ['a/A ok']]);
});

it.each([
  ['text', [chunk({ content: 'Os' }, 'stop')]],
  ['more text', [chunk({ content: 'Os' }, 'stop'), chunk({ content: 'lo' }, 'stop', { usage })]],
  ['a tool call', [chunk(call('{"at'), 'tool_calls'), chunk(call('":'), 'tool_calls')]],
])('where every chunk has a finish reason, a break in %s is an error', async (_what, events) => {
  const { client } = breakingAfter(events);
  const stream = await client.chat.completions.create({ model, messages, stream: true });
  expect(trail(await failureOf(textOf(stream)))).toEqual(['a/A TRANSPORT']);
});
