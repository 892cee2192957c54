import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagnose, diagnoseError } from '../../src/classify/index.ts';

const reply = (status, error, headers) =>
  diagnose({ status, headers, body: { error: typeof error === 'string' ? { message: error } : error } });

test.for([
  ['AUTH', 401, 'No'],
  ['AUTH', 200, { code: 401 }],
  ['AUTH', 400, { status: 'INVALID_ARGUMENT', details: [{ reason: 'API_KEY_INVALID' }] }],
  ['AUTH', 403, 'No', { 'x-amzn-errortype': 'UnrecognizedClientException:x' }],
  ['QUOTA', 402, 'No'],
  ['QUOTA', 429, { code: 'insufficient_quota' }],
  ['QUOTA', 400, { type: 'budget_exceeded' }],
  ['QUOTA', 429, 'The daily limit is hit; retry in 9 hours'],
  ['MODEL_NOT_FOUND', 404, { code: 'DeploymentNotFound' }],
  ['MODEL_NOT_FOUND', 404, { type: 'not_found_error', message: 'model: x' }],
  ['RATE_LIMIT', 429, 'No', { 'retry-after': '3' }],
  ['RATE_LIMIT', 429, 'Try again in 3s'],
  ['RATE_LIMIT', 403, { message: 'Too many requests', retry_after: 3 }],
])('certain %s: %i %j', ([code, status, error, headers]) => {
  expect(reply(status, error, headers)).toMatchObject({ code, certain: true });
});

test.for([
  ['AUTH', 400, 'Your API key has expired'],
  ['AUTH', 403, { type: 'permission_error' }],
  ['AUTH', 403, '<html><title>Blocked</title>'],
  ['AUTH', 401, '<html><title>Sign in to the proxy</title>'],
  ['QUOTA', 400, 'Your balance is too low'],
  ['QUOTA', 429, 'The daily limit is hit'],
  ['QUOTA', 403, '403 "Your balance is too low"'],
  ['QUOTA', 402, 'Lower max_tokens: you can afford 250'],
  ['QUOTA', 400, `Upstream said {'error': {'message': 'Your balance is too low'}}`],
  ['MODEL_NOT_FOUND', 404, 'That model does not exist'],
  ['MODEL_NOT_FOUND', 404, { type: 'not_found_error', message: 'Nothing here' }],
  ['RATE_LIMIT', 429, { code: 'rate_limit_exceeded' }],
  ['RATE_LIMIT', 400, 'Too many requests, retry in 9s'],
  ['SERVER', 503, 'Busy', { 'retry-after': '3' }],
])('not certain %s: %i %j', ([code, status, error, headers]) => {
  const diagnosis = reply(status, error, headers);
  expect([diagnosis.code, diagnosis.certain]).toEqual([code, undefined]);
});

test("a code that dsh read from the words is not the provider's signal", () => {
  expect(diagnoseError({ code: 'QUOTA', message: '400 balance too low' }).certain).toBeUndefined();
  expect(diagnoseError({ code: 'AUTH', message: '400 {"error":{"code":"invalid_api_key"}}' }).certain).toBe(
    true,
  );
});

const ECHOES = [
  'overdue',
  'insufficient balance',
  'invalid api key',
  'model not found',
  'rate limit, retry in 59 minutes',
  'quota exceeded, resets in 9 hours',
  '{"error":{"code":"insufficient_quota","status":402,"retry_after":3540}}',
  '{"error":{"code":429,"message":"slow down","headers":{"retry-after":"3540"}}}',
];

test('echoed text gives no certain verdict and no long wait', async () => {
  const echo = fc.subarray(ECHOES, { minLength: 1 }).map((parts) => parts.join(' '));
  await fc.assert(
    fc.property(fc.constantFrom(200, 400, 403, 404, 422, 500), echo, (status, text) => {
      const { certain, retryAfterMs = 0 } = reply(status, `Cannot read this value: ${text}`);
      expect(certain).toBeUndefined();
      expect(retryAfterMs).toBeLessThanOrEqual(60_000);
    }),
    { seed: 3, numRuns: 300 },
  );
});

test.for([
  'PDFs are not supported for this model',
  'Spreadsheets are unsupported by the chosen model',
  'On this model citations are not available',
  'The image URL answered 401 Unauthorized',
  'We could not download the document: 429 Too Many Requests',
  'Cannot read overdue-invoices.xlsx',
  'Unsupported file: overdue invoices Q3.numbers',
  "Invalid role 'developer'",
  'Cannot read "credit balance too low, retry in 59 minutes.odd"',
  "There is no tool named 'invalid_api_key'",
  "Bad enum value 'harmful content'",
  "Invalid schema for function 'f': 'additionalProperties' has to be false",
  "Role 'user' cannot follow role 'tool'",
  'messages.2: text content blocks must be non-empty',
  'Something about this is off',
])('moves on and benches nothing: %s', (message) => {
  expect(reply(400, message)).toEqual({ code: 'INVALID_REQUEST', status: 400 });
});

test.for([
  "'messages' must not be empty",
  'messages: at least one message is required',
  "Missing required parameter: 'messages'",
  'The request body is not valid JSON',
  "A message with role 'tool' has no matching tool call",
  'tools: Tool names must be unique',
  "Invalid role 'wizard'",
  'The image holds invalid base64',
  "'n': expected an integer, but got a string",
  'Stopped by guardrail g-1',
  'Your company policy rules this out',
  'Moderation did not pass',
])('ends the walk: %s', (message) => {
  expect(reply(400, message)).toMatchObject({ code: 'INVALID_REQUEST', endsWalk: true });
});

test.for([
  ['error', 'SERVER'],
  ['ERROR', 'SERVER'],
  ['network_error', 'SERVER'],
  ['worker_crashed', 'SERVER'],
  ['insufficient_system_resource', 'SERVER'],
  ['MALFORMED_FUNCTION_CALL', 'INVALID_OUTPUT'],
  ['MALFORMED_RESPONSE', 'INVALID_OUTPUT'],
  ['UNEXPECTED_TOOL_CALL', 'INVALID_OUTPUT'],
  ['TOO_MANY_TOOL_CALLS', 'INVALID_OUTPUT'],
  ['malformed_tool_use', 'INVALID_OUTPUT'],
  ['malformed_model_output', 'INVALID_OUTPUT'],
])('the finish reason %s is %s', ([code, expected]) => {
  expect(diagnoseError({ code, message: 'The provider broke off its answer.' }).code).toBe(expected);
});

test.for([
  ["'messages.3', of 'role:assistant': 'reasoning' is unsupported", { historyRejected: true }],
  ['With max_tokens > 4096, set stream=true', { repair: 'maxTokens', hint: { cap: 4096 } }],
  ['Over 5000 tokens requires streaming', { repair: 'maxTokens', hint: { cap: 5000 } }],
  ['max_tokens is out of range', { repair: 'maxTokens' }],
  ["Invalid schema for response_format 'x': oneOf is not permitted", { repair: 'responseFormat' }],
])('%s', ([message, more]) => {
  expect(reply(400, message)).toEqual({ code: 'INVALID_REQUEST', status: 400, ...more });
});
