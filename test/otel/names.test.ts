import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createAzure } from '@ai-sdk/azure';
import { createCohere } from '@ai-sdk/cohere';
import { createDeepSeek } from '@ai-sdk/deepseek';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createGroq } from '@ai-sdk/groq';
import { createMistral } from '@ai-sdk/mistral';
import { createOpenAI } from '@ai-sdk/openai';
import { createXai } from '@ai-sdk/xai';
import * as conventions from '@opentelemetry/semantic-conventions/incubating';
import { embed, generateImage, generateSpeech, generateText, rerank, transcribe } from 'ai';
import { withFallbacks } from 'fallchain/ai-sdk';
import { withFallbacks as withLangChainFallbacks } from 'fallchain/langchain';
import { answer, badKey } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { PROVIDERS } from '../langchain/providers.ts';
import { setUp } from './support.ts';

const known = { ...conventions };
const nameOf = (key) => known[`GEN_AI_PROVIDER_NAME_VALUE_${key}`];
const refusal = async () => Response.json({ error: { message: 'No' } }, { status: 401 });
const settings = {
  baseURL: 'https://provider.test/v1',
  apiKey: 'dummy',
  region: 'us-east-1',
  fetch: refusal,
};

test.each([
  ['AWS_BEDROCK', createAmazonBedrock],
  ['ANTHROPIC', createAnthropic],
  ['AZURE_AI_OPENAI', createAzure],
  ['COHERE', createCohere],
  ['DEEPSEEK', createDeepSeek],
  ['GCP_GEMINI', createGoogleGenerativeAI],
  ['GROQ', createGroq],
  ['MISTRAL_AI', createMistral],
  ['OPENAI', createOpenAI],
  ['X_AI', createXai],
])("the AI SDK's %s has the conventions' name", async (key, create) => {
  const { fallbacks, attempts } = setUp();
  const model = withFallbacks(create(settings)('m'), [], fallbacks);
  await expect(generateText({ model, prompt: 'Hello' })).rejects.toThrow();
  expect(attempts()[0].attributes['gen_ai.provider.name']).toBe(nameOf(key));
});

test.each(
  Object.entries({
    anthropic: 'ANTHROPIC',
    azure: 'AZURE_AI_OPENAI',
    bedrock: 'AWS_BEDROCK',
    deepseek: 'DEEPSEEK',
    google: 'GCP_GEMINI',
    groq: 'GROQ',
    mistral: 'MISTRAL_AI',
    openai: 'OPENAI',
    vertex: 'GCP_VERTEX_AI',
    xai: 'X_AI',
    xaiResponses: 'X_AI',
  }),
)("LangChain's %s has the conventions' name", async (provider, key) => {
  const { fallbacks, attempts } = setUp();
  await withLangChainFallbacks(PROVIDERS[provider]('gemini-3-a'), [], fallbacks).invoke('Hello');
  expect(attempts()[0].attributes['gen_ai.provider.name']).toBe(nameOf(key));
});

test.each([
  [
    conventions.GEN_AI_OPERATION_NAME_VALUE_EMBEDDINGS,
    createOpenAI(settings).embedding('m'),
    embed,
    { value: 'a' },
  ],
  ['rerank', createCohere(settings).reranking('m'), rerank, { query: 'a', documents: ['b'] }],
  ['generate_image', createOpenAI(settings).image('m'), generateImage, { prompt: 'a' }],
  ['generate_speech', createOpenAI(settings).speech('m'), generateSpeech, { text: 'a' }],
  ['transcribe', createOpenAI(settings).transcription('m'), transcribe, { audio: new Uint8Array(8) }],
])('the operation %s names its span', async (operation, model, run, input) => {
  const { fallbacks, attempts } = setUp();
  await expect(run({ model: withFallbacks(model, [], fallbacks), ...input })).rejects.toThrow();
  expect(attempts()).toMatchObject([
    { name: `${operation} m`, attributes: { 'gen_ai.operation.name': operation } },
  ]);
});

test("a route's id shows in spans and in every metric", async () => {
  const entries = ['east', 'west'].map((id) => ({ provider: 'openai', model: 'm', id }));
  const { chains, attempts, points } = setUp(
    { m: [badKey(), answer()] },
    { chains: [{ id: 'Auto', entries }] },
  );
  await generateText({ model: chains('Auto'), prompt: 'Hello' });
  const routesIn = (list) => list.map((attributes) => attributes['fallchain.route']);
  const [east, west] = ['openai/m#east', 'openai/m#west'];
  expect(routesIn(attempts().map(({ attributes }) => attributes))).toEqual([east, west]);
  const names = ['attempts', 'switches', 'time_to_first_output', 'benched'];
  for (const [index, routes] of [[east, west], [east], [west], [east]].entries())
    expect(routesIn(await points(`fallchain.${names[index]}`))).toEqual(routes);
});
