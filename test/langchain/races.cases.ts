import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import { RunnableLambda } from '@langchain/core/runnables';
import { MessagesAnnotation, StateGraph } from '@langchain/langgraph';
import { attemptsOf, servedBy } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { answer, overloaded, stall } from 'fallchain/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { A, PROVIDERS } from './providers.ts';
import { ask, CALLS, called, claude, gpt, mock, quiet, read } from './support.ts';

const City = z.object({ city: z.string() });
const racing = { hedgeAfterMs: 1000, ...quiet };

beforeEach(() => {
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date', 'performance'],
  });
});
afterEach(() => vi.useRealTimers());

async function finished(call) {
  let isOver = false;
  const result = Promise.resolve(call).finally(() => {
    isOver = true;
  });
  result.catch(() => {});
  while (!isOver) await vi.advanceTimersByTimeAsync(100);
  return result;
}

function listener() {
  const heard = [];
  const handler = BaseCallbackHandler.fromMethods({
    handleLLMNewToken: (token) => heard.push(token),
    handleLLMEnd: ({ generations }) => heard.push(generations[0][0].text),
  });
  return { heard, callbacks: [Object.assign(handler, { awaitHandlers: true })] };
}

test('structured output races, and the run that lost is closed', async () => {
  mock.script({ first: stall(), second: '{"city":"Oslo"}' });
  const open = new Set();
  const callbacks = [
    {
      handleChatModelStart: (_model, _messages, id) => open.add(id),
      handleLLMEnd: (_output, id) => open.delete(id),
      handleLLMError: (_error, id) => open.delete(id),
    },
  ];
  const model = withFallbacks(gpt('first'), [gpt('second')], racing).withStructuredOutput(City);
  const result = await finished(model.invoke('Hi', { callbacks }));
  await vi.advanceTimersByTimeAsync(100);
  expect([result, servedBy(result).route, open.size]).toEqual([{ city: 'Oslo' }, 'openai/second', 0]);
  expect(mock.requests('first')[0].hungUp).toBe(true);
});

/** Benches the first model, and makes the next call carry a probe that it answers before the backup does. */
async function probing(model) {
  mock.script({ first: overloaded(), second: '{"city":"Oslo"}' });
  while (attemptsOf(await finished(model.invoke('Hi'))).length > 1);
  await vi.advanceTimersByTimeAsync(60_000);
  mock.clear();
  mock.script({ first: '{"city":"Probe"}', second: answer({ text: '{"city":"Oslo"}', delayMs: 500 }) });
}

test("a probe's structured output reaches no callback and no reader of a graph", async () => {
  const model = withFallbacks(gpt('first'), [gpt('second')], quiet).withStructuredOutput(City);
  await probing(model);
  const { heard, callbacks } = listener();
  const graph = new StateGraph(MessagesAnnotation)
    .addNode('model', async ({ messages }) => void (await model.invoke(messages)))
    .addEdge('__start__', 'model')
    .compile();
  const seen = await finished(
    read(graph.stream(ask(), { streamMode: 'messages', callbacks }), ([{ text }]) => text),
  );
  expect([called().sort(), seen.error, seen.text]).toEqual([
    ['first', 'second'],
    undefined,
    '{"city":"Oslo"}',
  ]);
  expect(heard.join('')).toBe('{"city":"Oslo"}'.repeat(2));
});

const LISTENING = {
  'a field': (name, callbacks) => gpt(name, { callbacks }),
  "OpenAI's withConfig": (name, callbacks) => gpt(name).withConfig({ callbacks }),
  'a binding': (name, callbacks) => claude(name).withConfig({ callbacks }),
};

test.each(Object.keys(CALLS).flatMap((how) => Object.keys(LISTENING).map((where) => [how, where])))(
  "a probe reaches none of the members' own callbacks: %s, in %s",
  async (how, where) => {
    const [call, member] = [CALLS[how], LISTENING[where]];
    const { heard, callbacks } = listener();
    const model = withFallbacks(member('first', callbacks), [member('second', callbacks)], quiet);
    await probing(model);
    heard.length = 0;
    await finished(call(model));
    expect([called().sort(), heard.at(-1)]).toEqual([['first', 'second'], '{"city":"Oslo"}']);
    expect(heard.join('')).not.toMatch(/Pr|be/);
  },
);

test("the token that a plain call reports is the winner's alone", async () => {
  mock.script({ [A]: answer({ delayMs: 1500 }), second: answer({ delayMs: 900 }) });
  const { heard, callbacks } = listener();
  const model = withFallbacks(PROVIDERS.openrouter(A), [PROVIDERS.openrouter('second')], racing);
  await finished(model.invoke('Hi', { callbacks }));
  expect([called(), heard]).toEqual([[A, 'second'], Array(2).fill(`Answer from ${A}.`)]);
});

test.each([1000, 'off'])(
  'calls that share a signal keep their replies apart: hedgeAfterMs %s',
  async (hedgeAfterMs) => {
    const failing = (input, delayMs) =>
      answer({ finishReason: 'error', usage: { input, output: 1 }, delayMs });
    mock.script({ first: [failing(11, 200), failing(22, 0)] });
    const model = withFallbacks(gpt('first'), [gpt('second')], { hedgeAfterMs, ...quiet });
    const { signal } = new AbortController();
    const messages = await finished(model.batch(['One', 'Two'], { signal }));
    expect(messages.map((message) => attemptsOf(message)[0].usage.inputTokens)).toEqual([11, 22]);
  },
);

const chain = () => withFallbacks(gpt('first'), [gpt('second')], racing);

test.each([
  [
    'a web search',
    true,
    () =>
      chain()
        .bindTools([{ type: 'web_search' }])
        .invoke('Hi'),
  ],
  [
    'an MCP server',
    false,
    () =>
      chain()
        .bindTools([{ type: 'mcp', server_label: 'mail' }])
        .invoke('Hi'),
  ],
  ['a server-side conversation', false, () => chain().invoke('Hi', { previous_response_id: 'resp_1' })],
  [
    'a tool that is bound to a member',
    false,
    () => {
      const code = { type: 'code_execution_20250825', name: 'code_execution' };
      return withFallbacks(claude('first').bindTools([code]), [claude('second')], racing).invoke('Hi');
    },
  ],
  [
    'a runnable that is no model',
    false,
    () => {
      const piped = (name) => gpt(name).pipe(RunnableLambda.from((message) => message));
      return withFallbacks(piped('first'), [piped('second')], racing).invoke('Hi');
    },
  ],
])('a call with %s races: %s', async (_what, races, call) => {
  mock.script({ first: answer({ delayMs: 5000 }) });
  expect((await finished(call())).text).toBe(`Answer from ${races ? 'second' : 'first'}.`);
  expect(mock.count('second')).toBe(Number(races));
});

test('a call may bring policy keys of its own', async () => {
  mock.script({ first: answer({ delayMs: 5000 }) });
  const call = chain().invoke('Hi', { configurable: { fallchain: { hedgeAfterMs: 'off' } } });
  expect((await finished(call)).text).toBe('Answer from first.');
});
