import { createVertexAnthropic } from '@ai-sdk/google-vertex/anthropic';
import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { expect, test, vi } from 'vitest';
import { classNameOf, factsOf, settingsOf } from '../../adapters/ai-sdk/internals.ts';
import { ask, chainOf, endpoint } from './providers.ts';

const logger = { warn: vi.fn() };

test.each([
  ['OpenAI', /^_?OpenAIChat/, { endpoint: 'https://openai.test/v1', key: 'dummy' }],
  ['Responses', /^_?OpenAIResponses/, { endpoint: 'https://responses.test/v1', key: 'dummy' }],
  ['Anthropic', /^_?Anthropic/, { endpoint: 'https://anthropic.test/v1', key: 'dummy' }],
  ['Compatible', /Compatible/, { endpoint: 'https://compatible.test/v1', key: 'dummy' }],
  [
    'Azure',
    /^_?OpenAIResponses/,
    { endpoint: expect.stringContaining('https://azure.test/v1'), key: 'dummy' },
  ],
  ['Groq', /Groq/, { endpoint: 'https://groq.test/v1', key: 'dummy' }],
  ['OpenRouter', /OpenRouter/, { endpoint: 'https://openrouter.test/v1', key: 'dummy' }],
  ['xAI', /XaiResponses/, { endpoint: 'https://xai.test/v1', key: 'dummy' }],
  ['Ollama', /OllamaResponses/, { endpoint: 'https://ollama.test/v1' }],
  ['Vertex', /^_?Google/, { endpoint: 'https://vertex.test/v1' }],
  ['AI Gateway', /Gateway/, { endpoint: 'https://aigateway.test/v1' }],
  ['Bedrock', /AmazonBedrock/, { url: 'https://bedrock.test/v1' }],
])("%s's private fields are where they are read", (name, className, facts) => {
  const { model } = endpoint(name);
  expect(classNameOf(model)).toMatch(className);
  expect(factsOf(model, logger)).toMatchObject(facts);
  expect(logger.warn).not.toHaveBeenCalled();
});

test("a model's own settings can be read", () => {
  const model = createOpenRouter({ apiKey: 'dummy' }).textEmbeddingModel('m', {
    extraBody: { dimensions: 4 },
  });
  expect(settingsOf(model)).toEqual({ extraBody: { dimensions: 4 } });
});

test('building a chain fetches no cloud token', () => {
  const generateAuthToken = vi.fn(async () => 'dummy');
  const model = createVertexAnthropic({ project: 'p', location: 'l', generateAuthToken })('claude-haiku-4-5');
  expect(factsOf(model, logger).endpoint).toContain('/projects/p/locations/l/');
  expect(generateAuthToken).not.toHaveBeenCalled();
});

test('a package that has moved its fields still answers, with one warning', async () => {
  const { model: real } = endpoint('OpenAI');
  class OpenAIChatLanguageModel {
    specificationVersion = 'v4';
    provider = 'openai.chat';
    modelId = 'gpt-5-mini';
    doGenerate = (params) => real.doGenerate(params);
    doStream = (params) => real.doStream(params);
  }
  const members = [{ model: new OpenAIChatLanguageModel() }, { model: new OpenAIChatLanguageModel() }];
  expect((await ask(false, { model: chainOf(members, { logger }) })).text).toBe('From OpenAI.');
  expect(logger.warn.mock.calls).toEqual([[expect.stringContaining('cannot read the endpoint')]]);
});
