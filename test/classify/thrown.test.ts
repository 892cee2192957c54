import { createServer } from 'node:http';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { ChatAnthropic } from '@langchain/anthropic';
import { OutputParserException } from '@langchain/core/output_parsers';
import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { ChatMistralAI } from '@langchain/mistralai';
import { ChatOpenAI } from '@langchain/openai';
import { NoSuchModelError, RetryError } from 'ai';
import { HttpResponse, http } from 'msw';
import { setupServer } from 'msw/node';
import OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { diagnoseError } from '../../src/classify/index.ts';
import { FallchainError } from '../../src/errors.ts';
import { recordedErrors } from './recorded-errors.ts';

const apiKey = 'test-key';
const MOCK = 'http://provider.test';
const messages = [{ role: 'user', content: 'hi' }];
const prompt = [{ role: 'user', content: [{ type: 'text', text: 'hi' }] }];
const once = { apiKey, maxRetries: 0 };

async function drain(stream) {
  for await (const part of stream) if (part.type === 'error') throw part.error;
}

const aiSdk = (model) => (baseURL, stream) =>
  stream
    ? model(baseURL)
        .doStream({ prompt })
        .then((result) => drain(result.stream))
    : model(baseURL).doGenerate({ prompt });
const langchain = (model) => (baseURL, stream) =>
  stream ? model(baseURL).stream('hi').then(drain) : model(baseURL).invoke('hi');

const clients = {
  openai: {
    'ai-sdk openai': aiSdk((baseURL) => createOpenAI({ baseURL, apiKey }).chat('m')),
    'ai-sdk compatible': aiSdk((baseURL) => createOpenAICompatible({ name: 'p', baseURL })('m')),
    'openai client': async (baseURL, stream) => {
      const result = await new OpenAI({ baseURL, ...once }).chat.completions.create({
        model: 'm',
        messages,
        stream,
      });
      if (stream) await drain(result);
    },
    'langchain openai': langchain(
      (baseURL) => new ChatOpenAI({ model: 'm', configuration: { baseURL }, ...once }),
    ),
  },
  anthropic: {
    'ai-sdk anthropic': aiSdk((baseURL) => createAnthropic({ baseURL, apiKey })('m')),
    'langchain anthropic': langchain(
      (anthropicApiUrl) => new ChatAnthropic({ model: 'm', anthropicApiUrl, ...once }),
    ),
  },
  google: {
    'ai-sdk google': aiSdk((baseURL) => createGoogleGenerativeAI({ baseURL, apiKey })('m')),
    'langchain google': langchain((baseUrl) => new ChatGoogleGenerativeAI({ model: 'm', baseUrl, ...once })),
  },
};
const allClients = Object.values(clients).flatMap(Object.entries);
const failureOf = (call) => call.then(() => expect.unreachable('the call succeeded'), diagnoseError);

describe('replies through real clients', () => {
  const server = setupServer();
  beforeAll(() => server.listen());
  afterAll(() => server.close());
  const reply = (body, init) =>
    server.resetHandlers(http.post(/provider\.test/, () => new HttpResponse(body, init)));
  const json = { 'content-type': 'application/json' };
  const sse = { headers: { 'content-type': 'text/event-stream' } };

  for (const [wire, ofWire] of Object.entries(clients)) {
    test.for(Object.entries(ofWire))('%s keeps the meaning of each recorded error', async ([name, call]) => {
      for (const recorded of recordedErrors) {
        // Some clients throw nothing on a 200, and Google's drops a body that is an array.
        if (recorded.wire !== wire || recorded.status === 200) continue;
        if (name === 'langchain google' && recorded.body.startsWith('[')) continue;
        reply(recorded.body, recorded);
        const { code, retryAfterMs, repair } = await failureOf(call(MOCK, false));
        expect.soft({ code, retryAfterMs, repair }, recorded.id).toEqual(recorded.expect);
      }
    });
  }

  test.for([
    ...allClients,
    ['langchain mistral', langchain((serverURL) => new ChatMistralAI({ model: 'm', serverURL, ...once }))],
  ])('%s: a spent balance on 403', async ([, call]) => {
    reply('{"error":{"message":"Your credits are exhausted"}}', { status: 403, headers: json });
    expect(await failureOf(call(MOCK, false))).toMatchObject({ code: 'QUOTA', status: 403 });
  });

  test.for(Object.entries(clients.openai))('%s: an error event', async ([, call]) => {
    reply('data: {"error":{"message":"Slow down","code":"rate_limit_exceeded"}}\n\n', sse);
    expect(await failureOf(call(MOCK, true))).toMatchObject({ code: 'RATE_LIMIT' });
  });

  test.for(Object.entries(clients.anthropic))('%s: an error event', async ([, call]) => {
    reply('event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"x"}}\n\n', sse);
    expect(await failureOf(call(MOCK, true))).toMatchObject({ code: 'SERVER' });
  });

  test.for(Object.entries(clients.openai))('%s: a malformed event', async ([, call]) => {
    reply('data: {"choices":[{"delta":{"content":"rate limit exceeded\n\n', sse);
    expect(await failureOf(call(MOCK, true))).toMatchObject({ code: 'TRANSPORT' });
  });

  test.for([
    [200, 'server_error', 'SERVER'],
    [200, 'server_is_overloaded', 'SERVER'],
    [200, 'rate_limit_exceeded', 'RATE_LIMIT'],
    [200, 'insufficient_quota', 'QUOTA'],
    [200, 'context_length_exceeded', 'CONTEXT_WINDOW_EXCEEDED'],
    [200, 'invalid_image', 'INVALID_REQUEST'],
    [400, 'server_error', 'INVALID_REQUEST'],
  ])('ai-sdk Responses: %i with %s is %s', async ([status, code, expected]) => {
    reply(JSON.stringify({ error: { message: 'No luck', type: code, code } }), { status, headers: json });
    const call = aiSdk((baseURL) => createOpenAI({ baseURL, apiKey }).responses('m'));
    expect(await failureOf(call(MOCK, false))).toMatchObject({ code: expected, status });
  });

  test('an error body on 200 that fails validation', async () => {
    reply('{"error":{"message":"Balance too low"}}', { headers: json });
    expect(await failureOf(clients.openai['ai-sdk compatible'](MOCK, false))).toMatchObject({
      code: 'QUOTA',
    });
  });
});

describe('sockets through real clients', () => {
  async function serve(handler) {
    const server = createServer(handler);
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}`;
  }

  test.for(allClients)('%s: a reset before headers', async ([, call]) => {
    const url = await serve((request) => request.socket.destroy());
    expect(await failureOf(call(url, false))).toMatchObject({ code: 'TRANSPORT' });
  });

  test.for(allClients)('%s: a cut after headers', async ([, call]) => {
    const url = await serve((_, response) => {
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .write('{"id":', () => response.destroy());
    });
    expect(await failureOf(call(url, false))).toMatchObject({ code: 'TRANSPORT' });
  });
});

const coded = (code) => Object.assign(new Error('failed'), { code });
const busy = Object.assign(new Error('busy'), { statusCode: 503 });

test.for([
  ['TIMEOUT', new OpenAI.APIConnectionTimeoutError()],
  ['TIMEOUT', new DOMException('late', 'TimeoutError')],
  ['TIMEOUT', new FallchainError('TIMEOUT', 'no output', { cause: coded('ECONNRESET') })],
  ['TRANSPORT', new TypeError('x', { cause: new AggregateError([coded('ECONNREFUSED')]) })],
  ['TRANSPORT', new Error('x', { cause: coded('ENOTFOUND') })],
  ['TRANSPORT', new Error('x', { cause: coded('CERT_HAS_EXPIRED') })],
  [
    'SERVER',
    new RetryError({ message: '429', reason: 'maxRetriesExceeded', errors: [{ status: 429 }, busy] }),
  ],
  ['SERVER', 'Overloaded'],
  ['MODEL_NOT_FOUND', new NoSuchModelError({ modelId: 'm', modelType: 'languageModel' })],
  ['QUOTA', { status: 429, headers: {}, body: '{"error":"daily limit hit"}' }],
  ['RATE_LIMIT', { code: 'AUTH', message: '429 {"error":{"message":"slow down, job 401"}}' }],
  ['SERVER', { code: 'INVALID_REQUEST', message: '500: worker 400 died' }],
  ['UNKNOWN', new OutputParserException('Cannot parse {"error":{"message":"rate limit exceeded"}}')],
  ['UNKNOWN', new Error('The timeout key is invalid')],
  ['UNKNOWN', new Error('404 rows have no API key')],
  ['UNKNOWN', new DOMException('stop', 'AbortError')],
  ['UNKNOWN', new FallchainError('UNKNOWN_CHAIN', 'model not found')],
  ['UNKNOWN', undefined],
])('%s from %o', ([code, error]) => {
  expect(diagnoseError(error).code).toBe(code);
});

test('a missing key is AUTH', async () => {
  vi.stubEnv('OPENAI_API_KEY', undefined);
  const call = createOpenAI({ baseURL: MOCK }).chat('m').doGenerate({ prompt });
  expect(await failureOf(call)).toMatchObject({ code: 'AUTH', certain: true });
});

test("a host's own wait and code are kept", () => {
  expect(diagnoseError({ message: 'x', code: 'HTTP_429', status: 429, providerRetryAfterMs: 1500 })).toEqual({
    code: 'RATE_LIMIT',
    status: 429,
    retryAfterMs: 1500,
    certain: true,
    rawCodes: ['HTTP_429'],
  });
});
