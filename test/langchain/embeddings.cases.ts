import { BedrockEmbeddings } from '@langchain/aws';
import { Embeddings } from '@langchain/core/embeddings';
import { OllamaEmbeddings } from '@langchain/ollama';
import { AzureOpenAIEmbeddings, OpenAIEmbeddings } from '@langchain/openai';
import { attemptsOf, createFallbacks, servedBy } from 'fallchain';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import {
  answer,
  badKey,
  cut,
  httpError,
  overloaded,
  quotaExceeded,
  rateLimit,
  reset,
  stall,
} from 'fallchain/testing';
import { expect, test, vi } from 'vitest';
import { gpt, mock, quiet, settings } from './support.ts';

const MODEL = 'text-embedding-3-small';
const at = (place, fields = {}) => new OpenAIEmbeddings({ model: MODEL, ...settings(place), ...fields });
const places = () => mock.requests().map(({ url }) => new URL(url).host.replace('.test', ''));
const inEast = (step) => mock.script({ [MODEL]: ({ url }) => (url.includes('east') ? step : answer()) });
const chain = (options = {}) => withFallbacks(at('east'), [at('west')], { ...quiet, ...options });

test("a healthy chain sends the bare model's request, and gives its vectors", async () => {
  const call = async (model) => [
    await model.embedQuery('a\nb'),
    await model.embedDocuments(['a', 'b']),
    await model.embedDocuments([]),
  ];
  expect(await call(chain())).toEqual(await call(at('east')));
  const sent = mock.requests().map(({ url, headers, rawBody }) => ({ url, headers, rawBody }));
  expect([sent.length, sent.slice(0, 2)]).toEqual([4, sent.slice(2)]);
  expect(chain()).toBeInstanceOf(Embeddings);
});

test.each([
  ['SERVER', httpError(500)],
  ['RATE_LIMIT', rateLimit({ retryAfterMs: 30_000 })],
  ['QUOTA', quotaExceeded()],
  ['AUTH', badKey()],
  ['TRANSPORT', reset()],
  ['TRANSPORT', cut('headers')],
])('%s switches after one request', async (code, step) => {
  inEast(step);
  const vector = await chain().embedQuery('Hi');
  expect([vector.length, places()]).toEqual([8, ['east', 'west']]);
  expect(servedBy(vector).attempts).toMatchObject([{ code }, { usage: { inputTokens: expect.any(Number) } }]);
});

test('a member that is down is benched, and if all fail the caller gets the first error', async () => {
  inEast(rateLimit({ retryAfterMs: 30_000 }));
  const model = chain();
  await model.embedQuery('One');
  await model.embedQuery('Two');
  expect(places()).toEqual(['east', 'west', 'west']);
  mock.script({ [MODEL]: overloaded() });
  const error = await chain()
    .embedQuery('Hi')
    .catch((thrown) => thrown);
  expect([error.status, attemptsOf(error).length]).toEqual([503, 2]);
});

test('a member that hangs loses the race, and its request is closed', async () => {
  inEast(stall());
  expect(await chain({ hedgeAfterMs: 20 }).embedDocuments(['a', 'b'])).toHaveLength(2);
  await mock.requests()[0].closed;
  expect(places()).toEqual(['east', 'west']);
});

test('each member batches by its own limit, and one member gives all the vectors of a call', async () => {
  mock.script({
    [MODEL]: ({ url, body }) => (url.includes('east') && body.input[0] === 'c' ? overloaded() : answer()),
  });
  const model = withFallbacks(at('east', { batchSize: 2 }), [at('west', { batchSize: 3 })], quiet);
  expect(await model.embedDocuments([...'abcd'])).toHaveLength(4);
  expect(mock.requests().map(({ body }) => body.input.join(''))).toEqual(['ab', 'cd', 'abc', 'd']);
});

test("a vector of another length than the chain's first is a failure", async () => {
  const model = chain();
  await model.embedQuery('One');
  inEast(answer({ dimensions: 4 }));
  const vector = await model.embedQuery('Two');
  expect([vector.length, attemptsOf(vector)[0].code]).toEqual([8, 'INVALID_OUTPUT']);
});

const azure = (deployment) =>
  new AzureOpenAIEmbeddings({
    model: MODEL,
    azureOpenAIApiKey: 'key',
    azureOpenAIEndpoint: 'https://azure.test',
    azureOpenAIApiDeploymentName: deployment,
    azureOpenAIApiVersion: '2024-10-21',
  });

test.each([
  ['another model', () => at('west', { model: 'text-embedding-3-large' })],
  ['another size', () => at('west', { dimensions: 256 })],
  ['a deployment', () => azure(MODEL)],
  ['a model with no name', () => ({ embedQuery: async () => [1], embedDocuments: async () => [[1]] })],
])('%s is refused, unless both name one vector space', (_what, build) => {
  expect(() => withFallbacks(at('east'), [build()])).toThrow('would mix vectors');
  const [first, second] = [at('east'), build()].map((model) => ({ model, vectorSpace: 'small' }));
  expect(withFallbacks(first, [second])).toBeInstanceOf(Embeddings);
});

test('a member of the wrong kind fails at start-up', () => {
  expect(() => withFallbacks(at('east'), [gpt('A')])).toThrow(
    'Expected a LangChain embedding model but found ChatOpenAI.',
  );
  expect(() => withFallbacks(gpt('A'), [at('east')])).toThrow(
    'Expected a LangChain runnable but found an embedding model.',
  );
});

test('named chains of both kinds share a config, and none may mix them', async () => {
  const provider = (place) => (model) => (model === MODEL ? at(place) : gpt(model));
  const bind = (...chains) =>
    fallbackChains(createFallbacks({ chains, ...quiet }), { east: provider('east'), west: provider('west') });
  const chains = bind(
    { id: 'Auto', entries: ['east/A'] },
    { id: 'Vectors', entries: [`east/${MODEL}`, `west/${MODEL}`] },
  );
  inEast(overloaded());
  expect(servedBy(await chains.embeddingModel('Vectors').embedQuery('Hi'))).toMatchObject({
    chain: 'Vectors',
    route: `west/${MODEL}`,
  });
  expect(() => chains('Vectors')).toThrow('Expected a LangChain chat model');
  expect(() => chains.embeddingModel('Auto')).toThrow('Expected a LangChain embedding model');
  expect(() => bind({ id: 'Mixed', entries: ['east/A', `west/${MODEL}`] })).toThrow(`west/${MODEL}`);
});

test("Ollama's and Bedrock's own retries are off", async () => {
  const fetch = vi.fn(async () => Response.json({ error: 'Overloaded.' }, { status: 503 }));
  const handle = vi.fn(async () => ({ response: { statusCode: 503, headers: {}, body: Buffer.from('{}') } }));
  const bedrock = new BedrockEmbeddings({
    region: 'us-east-1',
    credentials: { accessKeyId: 'dummy-id', secretAccessKey: 'dummy-key' },
    clientOptions: { endpoint: 'https://bedrock.test', requestHandler: { handle }, defaultsMode: 'standard' },
  });
  const members = [new OllamaEmbeddings({ baseUrl: 'https://ollama.test', fetch }), bedrock, at('west')];
  const [first, ...others] = members.map((model) => ({ model, vectorSpace: 'one' }));
  vi.spyOn(console, 'error').mockImplementationOnce(() => {});
  const { attempts } = servedBy(await withFallbacks(first, others, quiet).embedQuery('Hi'));
  expect(attempts.map(({ route }) => route.split('/')[0])).toEqual(['ollama', 'amazon-bedrock', 'openai']);
  expect([fetch.mock.calls.length, handle.mock.calls.length]).toEqual([1, 1]);
});
