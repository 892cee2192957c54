import { AIMessageChunk } from '@langchain/core/messages';
import { MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { attemptsOf, servedBy } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { answer, cut, endEarly, overloaded, stall, streamError } from 'fallchain/testing';
import { describe, expect, test, vi } from 'vitest';
import { Conversation, open } from '../history/conversation.ts';
import { langchain, langchainEvents } from '../history/hosts/langchain.ts';
import { seededRandom } from '../support/random.ts';
import { A, PROVIDERS } from './providers.ts';
import { ask, CALLS, called, claude, gpt, isFullRun, mock, quiet, read, weather } from './support.ts';

const PIECES = ['Fjords ', 'are <resume> deep', ',\n```js\n', '峡湾很深 🌊', ' and ', 'cold', '.'];
const TEXT = PIECES.join('');
const B = 'gemini-3-b';
const breakAfter = (point, more = {}) => endEarly(point, { text: PIECES, ...more });
const graphOf = (model) =>
  new StateGraph(MessagesAnnotation)
    .addNode('model', async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addEdge('__start__', 'model')
    .compile();

/** Throws unless the events are one message, each of whose blocks starts, grows and ends once. */
function assertGrammar(events) {
  const kinds = events.map(({ event }) => event).filter((kind) => kind.startsWith('message'));
  expect([kinds, events.at(-1).event]).toEqual([['message-start', 'message-finish'], 'message-finish']);
  const texts = new Map();
  const ended = new Set();
  for (const { event, index, content, delta } of events.filter((each) => 'index' in each)) {
    expect([ended.has(index), texts.has(index)]).toEqual([false, event !== 'content-block-start']);
    if (event !== 'content-block-finish')
      texts.set(index, (texts.get(index) ?? '') + ((content ?? delta).text ?? ''));
    else expect([ended.add(index).has(index), content.text ?? '']).toEqual([true, texts.get(index)]);
  }
  expect(ended.size).toBe(texts.size);
}

test('a stream that is cut anywhere gives a graph the whole text as one message, or an error', async () => {
  const random = seededRandom(13);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const names = Object.keys(PROVIDERS);
  // Its integration sends no earlier answer in a form that a server reads.
  const backups = names.filter((name) => name !== 'xaiResponses' && name !== 'bedrock');
  const manners = { obey: true, restart: true, skipQuote: false, repeatThenRestart: false, fails: false };
  for (let point = 1; point <= PIECES.length; point++) {
    for (const [onResume, fits] of Object.entries(manners)) {
      const [first, second] = [pick(names), pick(backups)];
      const fault = pick([endEarly, cut, streamError]);
      mock.clear();
      mock.script({
        [A]: [fault(point, { text: PIECES, pauseMs: 2 }), overloaded()],
        [B]: onResume === 'fails' ? overloaded() : answer({ text: TEXT, chunks: pick([1, 4, 30]), onResume }),
      });
      const model = withFallbacks(PROVIDERS[first](A), [PROVIDERS[second](B)], quiet);
      const ids = new Set();
      let saved;
      const seen = await read(
        graphOf(model).stream(ask(), { streamMode: ['messages', 'values'] }),
        ([mode, item]) => {
          if (mode === 'values') saved = item.messages;
          return mode === 'messages' && ids.add(item[0].id) ? item[0].text : '';
        },
      );
      const label = `${first} to ${second}, ${fault.name} after ${point}, ${onResume}`;
      if (fits) expect(seen.error, label).toBeUndefined();
      if (seen.error) expect(TEXT.startsWith(seen.text), label).toBe(true);
      else
        expect([seen.text, ids.size, saved.map(({ text }) => text)], label).toEqual([TEXT, 1, ['Go.', TEXT]]);
    }
  }
}, 20_000);

const WIRES = ['openai', 'responses', 'anthropic', 'google'];
const PAIRS = WIRES.flatMap((from, at) => (isFullRun ? WIRES : [WIRES.at(at - 1)]).map((to) => [from, to]));

describe.each(PAIRS)('from %s to %s', (from, to) => {
  const thinking = { thinking: { type: 'enabled', budget_tokens: 1024 }, maxTokens: 2048 };
  const chain = () => withFallbacks(PROVIDERS[from](A, thinking), [PROVIDERS[to](B, thinking)], quiet);

  test.each([
    ['text', breakAfter(3, { reasoning: 'First.' }), ['First.']],
    ['reasoning', breakAfter('reasoning', { reasoning: ['First.', ' More.'] }), ['First.', 'Second.']],
  ])('a break in %s gives one message', async (_where, step, thoughts) => {
    const toolCalls = [{ name: 'weather', input: { city: 'Oslo' } }];
    mock.script({ [A]: step, [B]: answer({ text: TEXT, reasoning: 'Second.', toolCalls }) });
    const stream = chain().bindTools([weather]).streamEvents('Hi');
    assertGrammar(await Array.fromAsync(stream));
    for (const message of [await stream, await CALLS.stream(chain().bindTools([weather]))]) {
      const attempts = attemptsOf(message);
      const sum = (count) => attempts.reduce((total, { usage }) => total + (usage?.[count] ?? 0), 0);
      expect(message).toMatchObject({
        text: TEXT,
        tool_calls: [{ name: 'weather', args: { city: 'Oslo' } }],
        usage_metadata: { input_tokens: sum('inputTokens'), output_tokens: sum('outputTokens') },
        response_metadata: { fallchain: { route: attempts[1].route, stamp: 'mixed' } },
      });
      expect(attempts).toMatchObject([{ code: 'TRANSPORT' }, { resumed: true }]);
      expect(message.response_metadata.finish_reason).toMatch(/^(?:tool_calls|tool_use|completed|STOP)$/);
      const held = JSON.stringify([message.content, message.additional_kwargs]);
      expect(['First.', 'Second.'].filter((thought) => held.includes(thought))).toEqual(thoughts);
    }
  });
});

test('a second break is mended too, and chunks that were sent as JSON join to a turn of no route', async () => {
  mock.script({ first: breakAfter(1), second: endEarly(25, { text: TEXT, chunks: 40 }), third: TEXT });
  const model = withFallbacks(gpt('first'), [claude('second'), gpt('third')], quiet);
  let message;
  for await (const { content, response_metadata } of await model.stream('Hi')) {
    const chunk = new AIMessageChunk(JSON.parse(JSON.stringify({ content, response_metadata })));
    message = message?.concat(chunk) ?? chunk;
  }
  expect([called(), message.text]).toEqual([['first', 'second', 'third'], TEXT]);
  expect(message.response_metadata).toMatchObject({ fallchain_resumed: true, finish_reason: 'stop' });
});

test('a stalled stream is finished by the backup', async () => {
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
  });
  try {
    mock.script({ first: stall(2, { text: PIECES }), second: TEXT });
    const call = CALLS.stream(withFallbacks(gpt('first'), [gpt('second')], quiet));
    await vi.advanceTimersByTimeAsync(600_000);
    const message = await call;
    expect([message.text, servedBy(message).route]).toEqual([TEXT, 'openai/second']);
  } finally {
    vi.useRealTimers();
  }
});

test("the backup gets what is left of the first model's output limit", async () => {
  mock.script({ first: breakAfter(2), second: TEXT });
  await CALLS.stream(
    withFallbacks(gpt('first', { maxTokens: 50 }), [gpt('second', { maxTokens: 50 })], quiet),
  );
  expect(mock.requests('second')[0].body.max_tokens).toBeLessThan(50);
});

test.each([
  [
    'a tool call',
    endEarly('toolArguments', { toolCalls: [{ name: 'weather', arguments: ['{"ci', 'ty":1}'] }] }),
    {},
  ],
  ['JSON', breakAfter(1), { response_format: { type: 'json_object' } }],
])('a break in %s is an error', async (_what, step, options) => {
  mock.script({ first: step });
  for (const call of [CALLS.stream, CALLS.streamEvents]) {
    const model = withFallbacks(gpt('first'), [gpt('second')], quiet);
    await expect(Promise.resolve(call(model, options))).rejects.toMatchObject({ code: 'TRANSPORT' });
  }
  expect(mock.count('second')).toBe(0);
});

test.each(['responses', 'anthropic', 'google'])('a tool that %s ran is not run again', async (name) => {
  mock.script({ [A]: endEarly('providerTool', { providerTools: [{ name: 'send_email' }] }) });
  for (const call of [CALLS.stream, CALLS.streamEvents]) {
    const model = withFallbacks(PROVIDERS[name](A), [gpt('second')], { commit: 'complete', ...quiet });
    await expect(Promise.resolve(call(model))).rejects.toMatchObject({ code: 'TRANSPORT' });
  }
  expect(called()).toEqual([A, A]);
});

describe.each([langchain, langchainEvents])('a resumed turn on $name, saved and reloaded', (host) => {
  const stream = host.modes?.[0] ?? true;
  const pairs = host.vendors.map((vendor, at) => [vendor, host.vendors.at(at - 1)]);

  test.each(pairs)('is taken by %s, which began it, and by %s, which finished it', async (from, to) => {
    const accounts = open(host, from, to);
    const [first, second] = accounts;
    const { fetch: whole } = first;
    const { fetch: going } = second;
    first.fetch = async (request) => {
      const response = await whole.call(first, request);
      const frames = (await response.text()).split(/(?<=\n\r?\n)/);
      return new Response(
        frames.slice(0, frames.findIndex((frame) => frame.includes('Said')) + 1).join(''),
        response,
      );
    };
    // The accounts' own answers are short, so this one repeats all of the first.
    second.fetch = async (request) => {
      const response = await going.call(second, request);
      return new Response(
        (await response.text()).replaceAll(/"[^"]*Said [^"]*"/g, '"Said a1. And more."'),
        response,
      );
    };
    const conversation = new Conversation(host, accounts, { stream, reloads: true });
    await conversation.step('a', 1);
    expect(conversation.history[1].text).toBe('Said a1. And more.');
    const saved = conversation.history;
    Object.assign(first, { fetch: whole });
    Object.assign(second, { fetch: going });
    for (const account of accounts) {
      conversation.history = saved;
      await conversation.step(account.name);
      expect(account.bodies.at(-1)).toMatch(/Said a1\..* And more\./);
      expect(account.bodies.at(-1)).not.toContain('<resume>');
    }
    expect(accounts.flatMap(({ refusals }) => refusals)).toEqual([]);
  });
});
