import { createServer } from 'node:http';
import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createAzure } from '@ai-sdk/azure';
import { createGateway } from '@ai-sdk/gateway';
import { createVertex } from '@ai-sdk/google-vertex';
import { createGroq } from '@ai-sdk/groq';
import { createXai } from '@ai-sdk/xai';
import Anthropic from '@anthropic-ai/sdk';
import { BedrockRuntimeClient } from '@aws-sdk/client-bedrock-runtime';
import { ChatBedrockConverse } from '@langchain/aws';
import { ChatVertexAI } from '@langchain/google-vertexai';
import { ChatGroq } from '@langchain/groq';
import { ChatOllama } from '@langchain/ollama';
import { ChatOpenRouter } from '@langchain/openrouter';
import { ChatXAIResponses } from '@langchain/xai';
import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { NodeHttpHandler } from '@smithy/node-http-handler';
import { request } from 'gaxios';
import { createOllama } from 'ollama-ai-provider-v2';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { diagnoseError } from '../../src/classify/index.ts';

let next;
let baseURL;
const server = createServer((incoming, response) => {
  incoming.resume();
  response.writeHead(next.status, { 'content-type': 'application/json', ...next.headers });
  response.end(JSON.stringify(next.body));
});
beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  baseURL = `http://127.0.0.1:${server.address().port}`;
  // Some clients take no plain-HTTP address. Whatever they ask for, only this server is called.
  const realFetch = fetch;
  vi.stubGlobal('fetch', (_url, init) => realFetch(baseURL, { method: 'POST', signal: init?.signal }));
});
afterAll(() => server.close().closeAllConnections());

const apiKey = 'test-key';
const once = { apiKey, model: 'm', maxRetries: 0 };
const prompt = [{ role: 'user', content: [{ type: 'text', text: 'hi' }] }];
const aiSdk = (create, more) => () => create({ baseURL, apiKey, ...more })('m').doGenerate({ prompt });
const region = 'us-east-1';
const credentials = { accessKeyId: 'test', secretAccessKey: 'test' };

const CLIENTS = {
  'ai-sdk azure': aiSdk(createAzure),
  'ai-sdk bedrock': aiSdk(createAmazonBedrock, { region }),
  'ai-sdk gateway': aiSdk(createGateway),
  'ai-sdk groq': aiSdk(createGroq),
  'ai-sdk ollama': aiSdk(createOllama),
  'ai-sdk openrouter': aiSdk(createOpenRouter),
  'ai-sdk vertex': aiSdk(createVertex),
  'ai-sdk xai': aiSdk(createXai),
  anthropic: () =>
    new Anthropic({ baseURL, ...once }).messages.create({ model: 'm', max_tokens: 9, messages: [] }),
  gaxios: () => request({ url: baseURL, method: 'POST', noProxy: ['127.0.0.1'] }),
  'langchain bedrock': () => {
    const requestHandler = new NodeHttpHandler();
    const client = new BedrockRuntimeClient({
      endpoint: baseURL,
      region,
      credentials,
      maxAttempts: 1,
      requestHandler,
    });
    return new ChatBedrockConverse({ model: 'm', region, credentials, client, maxRetries: 0 }).invoke('hi');
  },
  'langchain groq': () => new ChatGroq({ baseUrl: baseURL, ...once }).invoke('hi'),
  'langchain ollama': () => new ChatOllama({ baseUrl: baseURL, ...once }).invoke('hi'),
  'langchain openrouter': () => new ChatOpenRouter({ baseURL, ...once }).invoke('hi'),
  'langchain vertex': () =>
    new ChatVertexAI({ ...once, model: 'gemini-2.5-pro', endpoint: new URL(baseURL).host }).invoke('hi'),
  'langchain xai': () => new ChatXAIResponses({ baseURL, ...once }).invoke('hi'),
};

const DROPS_HEADERS = ['langchain ollama', 'langchain xai'];

function failure(client, status, body, headers) {
  next = { status, body, headers };
  return CLIENTS[client]().then(() => expect.unreachable('the call succeeded'), diagnoseError);
}

function bodyFor(client, message) {
  if (client.endsWith('bedrock')) return { message };
  return { error: client.endsWith('ollama') ? message : { message } };
}

test.for(Object.keys(CLIENTS))('%s: the status, words and wait are read', async (client) => {
  const limit = await failure(client, 429, bodyFor(client, 'Slow down'), { 'retry-after': '90' });
  expect(limit).toMatchObject({ code: 'RATE_LIMIT', status: 429 });
  expect(limit.retryAfterMs).toBe(DROPS_HEADERS.includes(client) ? undefined : 90_000);
  const overflow = await failure(client, 400, bodyFor(client, 'The prompt is too long'));
  expect(overflow).toMatchObject({ code: 'CONTEXT_WINDOW_EXCEEDED', status: 400 });
});

const aws = (name) => ({ 'x-amzn-errortype': name });
const badKey = { error: { code: 400, message: 'No', details: [{ reason: 'API_KEY_INVALID' }] } };

test.for([
  ['ai-sdk bedrock', 403, { message: 'No' }, aws('ExpiredTokenException'), 'AUTH', true],
  ['langchain bedrock', 403, { message: 'No' }, aws('UnrecognizedClientException'), 'AUTH', true],
  ['langchain bedrock', 424, { message: 'No' }, aws('ModelErrorException'), 'SERVER'],
  ['langchain bedrock', 429, { message: 'No' }, aws('ModelNotReadyException'), 'SERVER'],
  ['ai-sdk vertex', 400, badKey, {}, 'AUTH', true],
  ['langchain vertex', 400, badKey, {}, 'AUTH', true],
  ['gaxios', 400, { error: 'invalid_grant', error_description: 'No' }, {}, 'AUTH', true],
  [
    'ai-sdk azure',
    404,
    { error: { code: 'DeploymentNotFound', message: 'No' } },
    {},
    'MODEL_NOT_FOUND',
    true,
  ],
  ['ai-sdk gateway', 404, { error: { type: 'model_not_found', message: 'No' } }, {}, 'MODEL_NOT_FOUND', true],
  ['ai-sdk gateway', 401, { error: { type: 'authentication_error', message: 'No' } }, {}, 'AUTH', true],
  ['ai-sdk gateway', 402, { error: { type: 'insufficient_funds', message: 'No' } }, {}, 'QUOTA', true],
  ['ai-sdk gateway', 400, { error: { type: 'odd', message: 'No' } }, {}, 'INVALID_REQUEST'],
  ['ai-sdk gateway', 403, 'The balance is too low', {}, 'QUOTA'],
  ['ai-sdk openrouter', 200, { error: { code: 402, message: 'No' } }, {}, 'QUOTA', true],
  ['ai-sdk openrouter', 200, { error: { code: 502, message: 'No' } }, {}, 'SERVER'],
  [
    'langchain openrouter',
    400,
    { error: { code: 400, message: 'No', metadata: { raw: 'Too long a prompt' } } },
    {},
    'CONTEXT_WINDOW_EXCEEDED',
  ],
  ['langchain groq', 400, { error: { code: 'tool_use_failed', message: 'No' } }, {}, 'INVALID_OUTPUT'],
  [
    'ai-sdk groq',
    400,
    { error: { code: 'json_validate_failed', type: 'x', message: 'No' } },
    {},
    'INVALID_OUTPUT',
  ],
  ['langchain ollama', 404, { error: "model 'm' not found" }, {}, 'MODEL_NOT_FOUND'],
  ['langchain xai', 400, { code: 'Bad argument', error: 'Incorrect API key' }, {}, 'AUTH'],
])('%s: %i %j %j', async ([client, status, body, headers, code, certain]) => {
  const diagnosis = await failure(client, status, body, headers);
  expect([diagnosis.code, diagnosis.certain]).toEqual([code, certain]);
});
