import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import { awaitAllCallbacks } from '@langchain/core/callbacks/promises';
import { AIMessage, HumanMessage } from '@langchain/core/messages';
import { createDeepAgent } from 'deepagents';
import { withFallbacks } from 'fallchain/langchain';
import { answer, endEarly, httpError, overloaded } from 'fallchain/testing';
import {
  anthropicPromptCachingMiddleware,
  bedrockPromptCachingMiddleware,
  contextEditingMiddleware,
  createAgent,
  modelCallLimitMiddleware,
  modelRetryMiddleware,
  providerToolSearchMiddleware,
  summarizationMiddleware,
  todoListMiddleware,
} from 'langchain';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { A, MATRIX, PROVIDERS } from './providers.ts';
import { ask, claude, gpt, mock, quiet, read, weather } from './support.ts';

// The same call through a bare model and through a healthy chain, compared in all but our own metadata.

const OURS = ['fallchain', 'fallchain_chain', 'fallchain_route', 'model_name', 'lc_kwargs'];
const TIMES = ['created', 'created_at', '$metadata'];

function comparable(value) {
  const text = JSON.stringify(value, function (key, json) {
    // A message's own `toJSON` shows what it was built from, not what it holds now.
    return [...OURS, ...TIMES].includes(key) ? undefined : this[key]?.lc_kwargs ? { ...this[key] } : json;
  });
  return JSON.parse(text.replace(/[\da-f-]{32,37}|mock_?\d+/g, 'id'));
}

async function observed(model, call, script) {
  mock.clear();
  mock.script(script);
  const result = await (async () => call(model))().catch(({ constructor: type, message, status }) => ({
    error: [type.name, message, status],
  }));
  await awaitAllCallbacks();
  // An AWS signature holds the time, and its client counts its own retries in two headers.
  const kept = ([name]) => !/^(?:x-amz-|amz-sdk-)/.test(name);
  const requests = mock.requests().map(({ url, rawBody, headers }) => ({
    url,
    rawBody,
    headers: Object.entries(headers)
      .filter(kept)
      .map(([name, value]) => [name, value.replace(/(?<=^AWS4).*/, '')]),
  }));
  expect(requests).not.toEqual([]);
  return comparable({ result, requests });
}

/** The backup is a small model of another kind, which must change nothing. */
async function expectInvisible(build, call, script = {}) {
  const bare = await observed(build(), call, script);
  expect(await observed(withFallbacks(build(), [gpt('gpt-3.5-turbo')], quiet), call, script)).toEqual(bare);
  return bare;
}

async function withCallbacks(call, prefers = {}) {
  const heard = [];
  const handler = BaseCallbackHandler.fromMethods({
    // Azure's `bindTools` gives a plain `ChatOpenAI`.
    handleChatModelStart: (model, messages, _id, _parent, extra, tags, metadata) => {
      const traced = Object.entries(metadata).filter(([key]) => key.startsWith('ls_'));
      heard.push([
        'start',
        model.id.at(-1).replace(/^Azure/, ''),
        messages,
        extra.invocation_params,
        tags,
        Object.fromEntries(traced),
      ]);
    },
    // Some integrations keep their last, empty chunk from this callback.
    handleLLMNewToken: (token) => token && heard.push(['token', token]),
    handleLLMEnd: ({ generations, llmOutput }) => heard.push(['end', generations, llmOutput]),
    handleLLMError: ({ message }) => heard.push(['error', message]),
  });
  const result = await call({ callbacks: [Object.assign(handler, { awaitHandlers: true }, prefers)] });
  return [result, heard];
}

const CALLS = {
  invoke: (model) => withCallbacks((config) => model.invoke('Hi', { stop: ['END'], ...config })),
  stream: (model) => withCallbacks(async (config) => Array.fromAsync(await model.stream('Hi', config))),
  'invoke for a reader of tokens': (model) =>
    withCallbacks((config) => model.invoke('Hi', config), { lc_prefer_streaming: true }),
  events: (model) => Array.fromAsync(model.streamEvents('Hi')),
  generate: (model) => model.generate([[new HumanMessage('Hi')]]),
};

describe.each(MATRIX)('%s', (name, provider) => {
  const build = () => provider(A, { temperature: 0.5 });

  test.each(Object.entries(CALLS))('%s', (_how, call) => expectInvisible(build, call));

  test.skipIf(name === 'xaiResponses')('a tool call', () =>
    expectInvisible(build, (model) => CALLS.invoke(model.bindTools([weather])), {
      [A]: answer({ toolCalls: [{ name: 'weather', input: { city: 'Oslo' } }] }),
    }),
  );

  test('a fault of the request', async () => {
    const refusal = httpError(400, { message: 'Invalid JSON schema for the function: type is missing.' });
    const call = (model) => model.invoke('Hi');
    const once = () => provider(A, { maxRetries: 0 });
    const bare = await observed(once(), call, { [A]: refusal });
    expect(await observed(withFallbacks(once(), [], quiet), call, { [A]: refusal })).toEqual(bare);
  });
});

const history = { messages: [new HumanMessage('Hi'), new AIMessage('Hello.'), new HumanMessage('Weather?')] };
const CLAUDE = 'claude-haiku-4-5';
const loop = [answer({ toolCalls: [{ name: 'weather', input: { city: 'Oslo' } }] }), 'Sunny.'];

test.each([
  [
    anthropicPromptCachingMiddleware,
    () => claude(CLAUDE),
    { unsupportedModelBehavior: 'raise' },
    'cache_control',
  ],
  [bedrockPromptCachingMiddleware, () => PROVIDERS.bedrock('anthropic.claude-haiku-4-5'), {}, 'cachePoint'],
  [providerToolSearchMiddleware, () => claude(CLAUDE), { searchableTools: ['weather'] }, 'defer_loading'],
  [todoListMiddleware, () => gpt('gpt-5-mini'), {}, 'write_todos'],
  [modelRetryMiddleware, () => gpt('gpt-5-mini'), {}, 'weather'],
  [contextEditingMiddleware, () => gpt('gpt-5-mini'), {}, 'weather'],
  [modelCallLimitMiddleware, () => claude(CLAUDE), { runLimit: 1 }, 'weather'],
])('createAgent with %o', async (middleware, build, settings, sent) => {
  const call = (model) =>
    createAgent({ model, tools: [weather], middleware: [middleware(settings)] }).invoke(history);
  const { requests } = await expectInvisible(build, call, { [build().model]: loop });
  expect(requests[0].rawBody).toContain(sent);
});

test('summarizationMiddleware, with the chain as its own model too', async () => {
  const call = (model) => {
    const middleware = summarizationMiddleware({
      model,
      trigger: { messages: 2 },
      keep: { messages: 1 },
    });
    return createAgent({ model, middleware: [middleware] }).invoke(history);
  };
  expect((await expectInvisible(() => claude(CLAUDE), call)).requests).toHaveLength(2);
});

test('structured output', async () => {
  const City = z.object({ city: z.string() });
  const script = { 'gpt-5-mini': '{"city":"Oslo"}' };
  const build = () => gpt('gpt-5-mini');
  await expectInvisible(
    build,
    (model) => model.withStructuredOutput(City, { includeRaw: true }).invoke('Hi'),
    script,
  );
  await expectInvisible(build, (model) => createAgent({ model, responseFormat: City }).invoke(ask()), script);
});

describe('deepagents', () => {
  test.each(['bedrock', 'ollama'])("has Claude's broken answer finished by %s", async (name) => {
    const text = ['Hello the', 're, all.'];
    mock.script({ 'claude-haiku-4-5': endEarly(1, { text }), [A]: answer({ text }) });
    const model = withFallbacks(claude('claude-haiku-4-5'), [PROVIDERS[name](A)], quiet);
    const stream = createDeepAgent({ model }).stream(ask(), { streamMode: 'messages' });
    expect(await read(stream, ([chunk]) => chunk.text)).toEqual({ text: text.join('') });
  });

  const call = (model) => createDeepAgent({ model, tools: [weather] }).invoke(history);

  test('gives Claude its own prompt and cache markers', async () => {
    const { requests } = await expectInvisible(() => claude(CLAUDE), call, { [CLAUDE]: loop });
    expect(requests[0].rawBody).toContain('cache_control');
  });

  test.each(['openai', 'bedrock', 'google'])('leaves those markers out for a backup on %s', async (name) => {
    mock.script({ [CLAUDE]: overloaded() });
    const { messages } = await call(withFallbacks(claude(CLAUDE), [PROVIDERS[name](A)], quiet));
    expect(messages.at(-1).text).toBe(`Answer from ${A}.`);
    expect(mock.requests(A)[0].rawBody).not.toMatch(/cache_control|cachePoint/);
  });
});

test.each([
  [answer(), { ls_provider: 'anthropic', ls_model_name: CLAUDE }],
  [overloaded(), { ls_provider: 'openai', ls_model_name: 'B' }],
])("LangGraph's messages name the model that answered", async (step, named) => {
  mock.script({ [CLAUDE]: step });
  const agent = createAgent({ model: withFallbacks(claude(CLAUDE), [gpt('B')], quiet) });
  const items = await Array.fromAsync(await agent.stream(ask(), { streamMode: 'messages' }));
  expect(items[0][1]).toMatchObject(named);
});
