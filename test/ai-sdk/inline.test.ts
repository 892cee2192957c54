import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, Output, streamText, ToolLoopAgent, tool, wrapLanguageModel } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { attemptsOf, createFallbacks, memoryStore } from 'fallchain';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { answer, badKey, contextOverflow, overloaded, rateLimit, stall } from 'fallchain/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { mockBehindMsw } from './support.ts';

const { mock, settings, chat, called } = mockBehindMsw();
const [first, second] = [chat('a')('first'), chat('b')('second')];
const prompt = 'Hello.';

const wrap = (options = {}, backups = [second], model = first) =>
  wrapLanguageModel({ model, middleware: fallbackMiddleware(backups, { logger: {}, ...options }) });

test('with no options a switch writes one line to stderr', async () => {
  mock.script({ first: overloaded() });
  const stderr = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => stderr.mockRestore());
  const result = await generateText({
    model: wrapLanguageModel({ model: first, middleware: fallbackMiddleware([second]) }),
    prompt,
  });
  expect(result.text).toBe('Answer from second.');
  expect(stderr.mock.calls).toEqual([
    [
      '[fallchain] chain inline: a/first -> b/second (SERVER, HTTP 503); candidates: a/first (failed: SERVER), b/second',
    ],
  ]);
});

test('structured output comes from the backup, plain and streamed', async () => {
  mock.script({ first: overloaded(), second: '{"city":"Oslo"}' });
  const call = { prompt, output: Output.object({ schema: z.object({ city: z.string() }) }) };
  expect((await generateText({ model: wrap(), ...call })).output).toEqual({ city: 'Oslo' });
  expect(await streamText({ model: wrap(), ...call }).output).toEqual({ city: 'Oslo' });
});

test('an agent runs each tool once, and attemptsOf lists all its steps', async () => {
  mock.script({
    first: rateLimit({ retryAfterMs: 30_000 }),
    second: [answer({ toolCalls: [{ name: 'look' }] }), 'Found.'],
  });
  const execute = vi.fn(() => 'here');
  const agent = new ToolLoopAgent({
    model: wrap(),
    tools: { look: tool({ inputSchema: z.object({}), execute }) },
  });
  const result = await agent.stream({ prompt });
  expect(await result.text).toBe('Found.');
  expect(execute).toHaveBeenCalledOnce();
  expect(attemptsOf(result).map(({ route, code }) => [route, code])).toEqual([
    ['a/first', 'RATE_LIMIT'],
    ['b/second', undefined],
    ['b/second', undefined],
  ]);
});

test('a tool-approval pause passes through after one call', async () => {
  mock.script({ first: answer({ toolCalls: [{ name: 'wipe' }] }) });
  const tools = { wipe: tool({ inputSchema: z.object({}), needsApproval: true, execute: () => 'gone' }) };
  const { content } = await generateText({ model: wrap(), prompt, tools });
  expect(content.map(({ type }) => type)).toContain('tool-approval-request');
  expect(called()).toEqual(['first']);
});

test('two models of one name are two routes, so keys rotate', async () => {
  const withKey = (apiKey) => createOpenAI({ ...settings('a'), apiKey }).chat('first');
  mock.script({ first: ({ headers }) => (headers.authorization === 'Bearer old' ? badKey() : answer()) });
  const model = wrap({}, [withKey('new')], withKey('old'));
  for (let call = 0; call < 2; call++) await generateText({ model, prompt });
  expect(mock.requests().map(({ headers }) => headers.authorization)).toEqual([
    'Bearer old',
    'Bearer new',
    'Bearer new',
  ]);
});

test.each([
  ['a store', () => ({ store: memoryStore(), logger: {} })],
  ['a fallbacks object', () => createFallbacks({ logger: {} })],
])('wrappers built per request share health through %s', async (_name, makeShared) => {
  mock.script({ first: badKey() });
  const shared = makeShared();
  for (let call = 0; call < 2; call++) {
    const middleware = fallbackMiddleware([chat('b')('second')], shared);
    await generateText({ model: wrapLanguageModel({ model: chat('a')('first'), middleware }), prompt });
  }
  expect(called()).toEqual(['first', 'second', 'second']);
});

test('a per-call scope keeps tenants apart', async () => {
  mock.script({ first: [badKey(), answer()] });
  const model = wrap();
  for (const scope of ['x', 'x', 'y'])
    await generateText({ model, prompt, providerOptions: { fallchain: { scope } } });
  expect(called()).toEqual(['first', 'second', 'second', 'first']);
});

test('per-call credentials reach the wrapped model only', async () => {
  mock.script({ first: overloaded() });
  await generateText({ model: wrap(), prompt, headers: { Authorization: 'Bearer tenant', 'x-trace': '7' } });
  expect(mock.requests().map(({ headers }) => [headers.authorization, headers['x-trace']])).toEqual([
    ['Bearer tenant', '7'],
    ['Bearer key-of-b', '7'],
  ]);
});

test('members carry their own settings, the wrapped model too', async () => {
  mock.script({ first: contextOverflow() });
  const members = [
    { model: first, contextWindow: 8000 },
    { model: chat('b')('small'), contextWindow: 4000 },
    { model: second, maxOutputTokens: 100, options: { temperature: 0.5 } },
  ];
  await generateText({ model: wrap({}, members), prompt, maxOutputTokens: 900 });
  expect(called()).toEqual(['first', 'second']);
  expect(mock.requests('second')[0].body).toMatchObject({ max_tokens: 100, temperature: 0.5 });
});

test("the user's firstChunkMs still fires", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  mock.script({ first: stall() });
  const arrived = mock.nextRequest();
  const result = streamText({ model: wrap(), prompt, timeout: { firstChunkMs: 5000 }, onError() {} });
  const ending = Promise.allSettled([result.text]);
  await arrived;
  await vi.advanceTimersByTimeAsync(5000);
  expect((await ending)[0].status).toBe('rejected');
  expect(called()).toEqual(['first']);
});

test('cancelling the stream hangs up on the provider, which is never read far ahead', async () => {
  mock.script({ first: answer({ text: 'x'.repeat(50_000), chunks: 50_000 }) });
  const model = wrap({}, [second], createOpenAI({ ...settings('a'), fetch: mock.fetch }).chat('first'));
  const { stream } = await model.doStream({
    prompt: [{ role: 'user', content: [{ type: 'text', text: prompt }] }],
  });
  const reader = stream.getReader();
  await reader.read();
  for (let turn = 0; turn < 20; turn++) await new Promise(setImmediate);
  await reader.cancel();
  const [request] = mock.requests();
  await request.closed;
  expect(request.hungUp).toBe(true);
  expect(request.chunksSent).toBeLessThan(2000);
});

test('only URLs that every member can fetch are left to the provider', async () => {
  const claude = createAnthropic(settings('c'))('claude');
  const compatible = createOpenAICompatible(settings('d'))('local');
  expect(Object.keys(await wrap({}, [second], claude).supportedUrls)).toEqual(['image/*']);
  expect(await wrap({}, [compatible], claude).supportedUrls).toEqual({});
});

test('a custom model of an older version needs no finish marker, and is named as the one that answered', async () => {
  mock.script({ first: overloaded() });
  const parts = [
    { type: 'text-start', id: '1' },
    { type: 'text-delta', id: '1', delta: 'Hi.' },
    { type: 'text-end', id: '1' },
  ];
  const custom = new MockLanguageModelV3({
    modelId: 'custom',
    doStream: async () => ({ stream: ReadableStream.from(parts) }),
  });
  const result = streamText({ model: wrap({}, [custom]), prompt });
  expect([await result.text, (await result.response).modelId]).toEqual(['Hi.', 'custom']);
});

test('bad input names its cause', () => {
  expect(() => fallbackMiddleware(second)).toThrow(/array of backup models/);
  expect(() => fallbackMiddleware([undefined])).toThrow(/Expected an AI SDK model but found undefined/);
  expect(() => fallbackMiddleware([second], { cooldownms: 5 })).toThrow(/cooldownMs/);
  expect(() => fallbackMiddleware([second], { onSwitch: 'log' })).toThrow(
    /"onSwitch" must be of type function/,
  );
});
