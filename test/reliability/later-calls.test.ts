import { createAnthropic } from '@ai-sdk/anthropic';
import { streamText, wrapLanguageModel } from 'ai';
import { createFallbacks } from 'fallchain';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { httpError, stall } from 'fallchain/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ask, rig } from './support.ts';

const refusal = (message, status = 400) => httpError(status, { body: { error: { message } } });

test.each([
  ['a fixed limit', [refusal('temperature is not supported'), 'ok'], undefined],
  ['a clash', [refusal('Set temperature or top_p, not both'), 'ok'], 0],
  ['a fault that the repair did not cure', [refusal('Bad temperature'), refusal('Bad temperature'), 'ok'], 0],
])("the next call's temperature, after %s", async (_cause, primary, temperature) => {
  const { mock, chat, withBackup } = rig({ primary });
  const model = withBackup(chat('primary'));
  await ask(model, { temperature: 0 });
  await ask(model, { temperature: 0 });
  expect(mock.requests('primary').map(({ body }) => body.temperature)).toEqual([0, undefined, temperature]);
});

test('the room that one prompt left does not cut later answers', async () => {
  const { mock, chat, withBackup } = rig({
    primary: [refusal('max_tokens must be at most 500, the remaining room'), 'ok'],
  });
  const model = withBackup(chat('primary'));
  await ask(model, { maxOutputTokens: 900 });
  await ask(model, { maxOutputTokens: 900 });
  expect(mock.requests().map(({ body }) => body.max_tokens)).toEqual([900, 500, 900]);
});

test("a cap on plain calls is not a stream's, and is forgotten after an hour or a reset", async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const capped = refusal('max_tokens must be at most 4096');
  const { mock, chat } = rig({
    primary: ({ stream, body }) => (!stream && body.max_tokens > 4096 ? capped : 'ok'),
  });
  const fallbacks = createFallbacks({ logger: {} });
  const model = wrapLanguageModel({ model: chat('primary'), middleware: fallbackMiddleware([], fallbacks) });
  const options = { model, prompt: 'Hello', maxOutputTokens: 9000 };
  const sentBy = async (call) => {
    const before = mock.count();
    await call();
    return mock
      .requests()
      .slice(before)
      .map(({ body }) => body.max_tokens);
  };
  const plain = () => ask(model, options);
  expect(await sentBy(plain)).toEqual([9000, 4096]);
  expect(await sentBy(plain)).toEqual([4096]);
  expect(await sentBy(() => streamText(options).text)).toEqual([9000]);
  fallbacks.reset();
  expect(await sentBy(plain)).toEqual([9000, 4096]);
  vi.setSystemTime(Date.now() + 3_600_001);
  expect(await sentBy(plain)).toEqual([9000, 4096]);
});

test("a cap on one tenant's key is no other key's", async () => {
  const capped = refusal('max_tokens must be at most 256');
  const isCapped = ({ headers, body }) => headers.authorization === 'Bearer small' && body.max_tokens > 256;
  const { mock, chat, withBackup } = rig({ primary: (request) => (isCapped(request) ? capped : 'ok') });
  const model = withBackup(chat('primary'));
  for (const key of ['small', 'small', 'large', undefined])
    await ask(model, { maxOutputTokens: 900, headers: key && { authorization: `Bearer ${key}` } });
  expect(mock.requests().map(({ body }) => body.max_tokens)).toEqual([900, 256, 256, 900, 900]);
});

test('one refused thinking budget does not turn thinking off for later calls', async () => {
  const { mock, withBackup } = rig({ primary: [refusal('budget_tokens should be 1024 or more'), 'ok'] });
  const model = withBackup(createAnthropic({ baseURL: mock.url, apiKey: 'k', fetch: mock.fetch })('primary'));
  for (const budgetTokens of [500, 4000])
    await ask(model, { providerOptions: { anthropic: { thinking: { type: 'enabled', budgetTokens } } } });
  expect(mock.requests().map(({ body }) => body.thinking?.budget_tokens)).toEqual([500, undefined, 4000]);
});

test.each([
  [403, 'No permission to read the File a1b2c3'],
  [403, 'CachedContent not found'],
  [404, 'No such File object: file-1'],
  [404, 'File not found: file_1'],
  [404, 'That vector store does not exist'],
  [404, 'The container has expired'],
  [400, 'Authentication error from your MCP server'],
])("one call's %i, %j, does not bench the route", async (status, message) => {
  const { chat, withBackup } = rig({ primary: [refusal(message, status), 'Primary.'] });
  const model = withBackup(chat('primary'));
  await ask(model);
  expect((await ask(model)).text).toBe('Primary.');
});

test('a gateway with no endpoint for one call switches that call alone', async () => {
  const noEndpoint = refusal('No endpoints found that support audio input', 404);
  const { chat, withBackup } = rig({ primary: [noEndpoint, 'Primary.'] });
  const model = withBackup(chat('primary'));
  expect((await ask(model)).text).toBe('Answer from backup.');
  expect((await ask(model)).text).toBe('Primary.');
});

test("a web server's 404 still switches", async () => {
  const { chat, withBackup } = rig({ primary: httpError(404, { body: 'Error: File not found' }) });
  expect((await ask(withBackup(chat('primary')))).text).toBe('Answer from backup.');
});

test('a trigger code that could never match gets a warning in an inline chain too', () => {
  const { chat, withBackup } = rig();
  const lines = [];
  withBackup(chat('primary'), { triggerCodes: ['RATE_LIMT'], logger: { warn: (line) => lines.push(line) } });
  expect(lines).toEqual([expect.stringContaining('did you mean RATE_LIMIT')]);
});

test("one conversation's malformed cache marker costs no other its markers", async () => {
  const malformed = refusal('messages.0.content.0.cache_control.scope: Extra inputs are not permitted');
  const { mock, withBackup } = rig({ primary: ({ rawBody }) => (/scope/.test(rawBody) ? malformed : 'ok') });
  const model = withBackup(createAnthropic({ baseURL: mock.url, apiKey: 'k', fetch: mock.fetch })('primary'));
  const texts = [];
  for (const cacheControl of [{ type: 'ephemeral', scope: 'all' }, { type: 'ephemeral' }]) {
    const content = [{ type: 'text', text: 'Hello', providerOptions: { anthropic: { cacheControl } } }];
    texts.push((await ask(model, { prompt: [{ role: 'user', content }] })).text);
  }
  expect([texts[1], mock.requests().at(-1).rawBody]).toEqual([
    'ok',
    expect.stringContaining('cache_control'),
  ]);
});

test("three calls that run into the SDK's own firstChunkMs save the later ones", async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const { chat, withBackup } = rig({ primary: stall('request') });
  const model = withBackup(chat('primary'));
  const served = [];
  for (let call = 0; call < 6; call++) {
    const { text } = streamText({ model, prompt: 'Hello', timeout: { firstChunkMs: 5000 }, onError() {} });
    const outcome = Promise.resolve(text).then(Boolean, () => false);
    await vi.advanceTimersByTimeAsync(10_000);
    served.push(await outcome);
  }
  expect(served).toEqual([false, false, false, true, true, true]);
});
