import { describe, expect, test } from 'vitest';
import { classifyFailure, diagnose } from '../../src/classify/index.ts';

const said = (status, message, headers) => diagnose({ status, headers, body: { error: { message } } });

const KINDS = {
  AUTH: [
    [400, 'Expired: this API key'],
    [400, 'We suspended your account'],
    [400, 'Your country is not supported'],
    [400, 'This caller is not authorized'],
    [403, 'No'],
    [498, 'That token was blocked'],
    [400, 'The API key that you sent along with this call, going by what our records say, has expired'],
    [400, 'Your workspace has been restricted'],
  ],
  QUOTA: [
    [500, 'Too low a balance'],
    [403, 'Payment is overdue'],
    [403, 'Enable billing first'],
    [403, 'Your plan has expired'],
    [429, 'Requests per minute, limit: 0'],
    [429, 'The daily limit is hit; retry in 20s'],
    [429, 'Retry in 3 hours'],
    [400, 'Exhausted: your free tier'],
    [429, '账户已欠费'],
    [403, 'Top up to go on'],
    [429, 'The balance that is left on this key, once the calls of last night are counted, is too low'],
    [429, 'Required for a call this long: extra usage'],
    [403, 'This account is not active, as its quota is exceeded'],
    [412, 'Account suspended after a failure to pay'],
    [429, 'You have no quota'],
  ],
  RATE_LIMIT: [
    [429, 'Quota exceeded for tokens per minute'],
    [429, 'Quota exceeded; retry in 9s'],
    [429, 'Too many tokens'],
    [429, 'Over the per minute rate limit. Upgrade today'],
    [403, 'Concurrency limit hit'],
    [429, 'You are rate limited. Buy credits to go faster'],
  ],
  SERVER: [
    [429, 'We are overloaded'],
    [200, 'Something broke'],
    [503, 'Job 401 died'],
    [400, 'Overloaded just now'],
    [400, 'This function is degraded'],
    [429, 'Shared capacity exceeded'],
    [429, 'The model is not ready'],
    [500, 'Error loading model: a layer was not found'],
  ],
  TIMEOUT: [
    [504, ''],
    [500, 'The worker timed out'],
  ],
  MODEL_NOT_FOUND: [
    [400, 'We retired that model'],
    [403, 'To this model you have no access'],
    [400, 'Unknown model x'],
    [400, 'That model is deprecated'],
    [404, ''],
    [403, 'For that model you need a subscription'],
    [429, 'Your plan does not include access to x'],
    [400, 'We got z, but the supported model names are x and y'],
    [400, 'That model was sunset'],
    [400, 'Model: x is not available'],
  ],
  CONTEXT_WINDOW_EXCEEDED: [
    [413, ''],
    [400, 'Too long a prompt'],
    [500, 'Exceeded: the context window'],
    [400, 'messages[2].content: string too long'],
    [400, 'The context size is 4000; the prompt has 5000 tokens'],
    [400, 'Over the model max length'],
    [400, 'Your context window is full'],
    [400, 'With 9000 tokens you are beyond what we take'],
    [400, '9000 tokens > 8000'],
    [400, 'This input exceeds the maximum length'],
    [400, 'The prompt, once every attachment has been counted in, is too long'],
    [400, 'Above our limit: the payload size'],
  ],
  CONTENT_FILTER: [
    [403, 'Moderation flagged this'],
    [400, '含有敏感词'],
    [451, 'Stopped by censorship'],
    [400, 'Withheld for safety reasons'],
  ],
  INVALID_REQUEST: [
    [400, 'tools[0]: balance is insufficient as a name for temperature'],
    [400, 'On this model images are not supported'],
    [404, 'This model does not support audio'],
    [500, 'Fetching the image gave 401 Unauthorized'],
    [400, 'max_tokens must exceed budget_tokens'],
    [400, 'max_tokens is below minimum 16'],
    [400, 'Unknown key timeout at offset 42900'],
    [400, 'In this request, user: string too long'],
    [400, 'We rejected your safety_settings'],
  ],
};

for (const [code, cases] of Object.entries(KINDS)) {
  test.for(cases)(`${code}: %i %s`, ([status, message]) => {
    const diagnosis = said(status, message);
    expect([diagnosis.code, diagnosis.repair]).toEqual([code, undefined]);
  });
}

const forNow = (cap) => ({ cap, thisRequestOnly: true });

test.for([
  [400, 'At most 4096 for max_tokens, not 9000', 'maxTokens', { cap: 4096 }],
  [400, 'maxOutputTokens range: from 1 to 8193 (exclusive)', 'maxTokens', { cap: 8192 }],
  [
    400,
    'Send max_completion_tokens; max_tokens is not supported',
    'maxTokens',
    { field: 'max_completion_tokens' },
  ],
  [400, 'Unknown field max_completion_tokens', 'maxTokens', { field: 'max_tokens' }],
  [400, 'Send max_tokens; max_completion_tokens is not supported', 'maxTokens', { field: 'max_tokens' }],
  [400, 'Over the context limit: 900 + 500 > 1000', 'maxTokens', forNow(100)],
  [
    400,
    '500 in the output, 600 of text input, 100 of tool input; context length 1,000',
    'maxTokens',
    forNow(300),
  ],
  [400, 'The messages take 700 and the completion 500; the context length is 1000', 'maxTokens', forNow(300)],
  [400, 'Keep max_tokens in [1, 4096]', 'maxTokens', { cap: 4096 }],
  [400, 'The number of output tokens is above the maximum 4096', 'maxTokens', { cap: 4096 }],
  [400, 'Leave enable_thinking off here', 'reasoningEffort', undefined],
  [402, 'Lower max_tokens: you can afford 250', 'maxTokens', forNow(250)],
  [
    400,
    "Pick 'low' or 'high' as reasoning_effort, not 'max'",
    'reasoningEffort',
    { efforts: ['low', 'high'] },
  ],
  [400, 'Use effort medium or below', 'reasoningEffort', { efforts: ['low', 'medium'] }],
  [400, 'With thinking on, temperature must be 1', 'temperature', undefined],
])('repair: %i %s', ([status, message, repair, hint]) => {
  const diagnosis = said(status, message);
  expect([diagnosis.repair, diagnosis.hint]).toEqual([repair, hint]);
});

test.for([
  [400, 'Too long: tool_call_id'],
  [400, 'messages.1.content.0.tool_use.id: wrong pattern'],
  [400, 'A thought_signature is needed'],
  [400, 'Send reasoning_content back'],
  [400, 'A thinking block is missing'],
  [400, 'Bad encrypted content'],
  [422, 'cache_control is not permitted'],
  [404, 'Not found: item rs_1'],
])('history: %i %s', ([status, message]) => {
  expect(said(status, message)).toMatchObject({ code: 'INVALID_REQUEST', historyRejected: true });
});

test('a request above a token allowance is told from one above the window', () => {
  expect(said(429, 'Requested 900, limit 500 (TPM)')).toMatchObject({
    code: 'CONTEXT_WINDOW_EXCEEDED',
    overAllowance: true,
  });
  expect(said(413, 'Too big').overAllowance).toBeUndefined();
});

describe('waits', () => {
  const date = 'Mon, 01 Jun 2026 10:00:00 GMT';
  test.for([
    [250, '', { 'Retry-After-Ms': '250', 'retry-after': '1' }],
    [90_000, '', new Headers({ date, 'retry-after': 'Mon, 01 Jun 2026 10:01:30 GMT' })],
    [undefined, '', { 'retry-after': '-5' }],
    [61_500, 'In 1m1.5s, try again', {}],
    [3000, '请3秒后重试', {}],
    [undefined, 'Only 5 requests in 60 seconds, try again later', {}],
    [360_000, '', { 'x-ratelimit-reset-tokens': '6m0s', 'x-ratelimit-remaining-tokens': '0' }],
    [undefined, '', { 'x-ratelimit-reset-tokens': '6m0s', 'x-ratelimit-remaining-tokens': '7' }],
  ])('%s ms from %j %j', ([wait, message, headers]) => {
    expect(said(429, message, headers).retryAfterMs).toBe(wait);
  });
});

describe('envelopes', () => {
  const error = JSON.stringify({ error: { message: 'Out of credits' } });
  test.for([
    `[${error}]`,
    '{"detail":"Out of credits"}',
    '{"base_resp":{"status_code":1008}}',
    JSON.stringify({ error: { metadata: { raw: error } } }),
    JSON.stringify({ message: `Upstream said ${error}` }),
    `${'data: {"choices":[]}\n\n'.repeat(9000)}data: ${error}`,
    '<html><title>Out of credits</title><p>invalid api key</p>',
  ])('%#', (body) => {
    expect(classifyFailure({ status: 200, body })).toStrictEqual({ code: 'QUOTA' });
  });

  test("the user's and the model's text sway nothing", () => {
    const input = 'insufficient balance';
    for (const detail of [[{ msg: 'Bad type', input }], `[{'msg': 'Bad type', 'input': '${input}'}]`]) {
      expect(classifyFailure({ status: 422, body: { detail } }).code).toBe('INVALID_REQUEST');
    }
    const answer = { choices: [{ message: { content: input } }] };
    expect(classifyFailure({ status: 200, body: answer }).code).toBe('UNKNOWN');
  });
});
