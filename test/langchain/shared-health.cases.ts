import { createAnthropic } from '@ai-sdk/anthropic';
import { createDeepSeek } from '@ai-sdk/deepseek';
import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { createMistral } from '@ai-sdk/mistral';
import { createOpenAI } from '@ai-sdk/openai';
import { ChatAnthropic } from '@langchain/anthropic';
import { ChatDeepSeek } from '@langchain/deepseek';
import { ChatGoogleGenerativeAI } from '@langchain/google-genai';
import { ChatMistralAI } from '@langchain/mistralai';
import { ChatOpenAI } from '@langchain/openai';
import { generateText, wrapLanguageModel } from 'ai';
import { createFallbacks } from 'fallchain';
import { fallbackChains as aiSdkChains, fallbackMiddleware } from 'fallchain/ai-sdk';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { fallbackClient } from 'fallchain/openai';
import { httpError } from 'fallchain/testing';
import { initChatModel } from 'langchain';
import OpenAI from 'openai';
import { beforeEach, expect, test, vi } from 'vitest';
import { called, gpt, mock, quiet, weather } from './support.ts';

beforeEach(() => {
  for (const name of ['OPENAI', 'ANTHROPIC', 'DEEPSEEK', 'MISTRAL'])
    vi.stubEnv(`${name}_API_KEY`, `key-${name}`);
  mock.script({ A: httpError(401) });
});

const HOSTS = {
  'the AI SDK': (fallbacks, options) =>
    generateText({ model: aiSdkChains(fallbacks, { openai: createOpenAI(options) })('Auto'), prompt: 'Hi' }),
  LangChain: (fallbacks, { apiKey, baseURL }) =>
    fallbackChains(fallbacks, {
      openai: (model) => new ChatOpenAI({ model, apiKey, configuration: { baseURL } }),
    })('Auto').invoke('Hi'),
  'the openai client': (fallbacks, options) =>
    fallbackClient(fallbacks, { openai: new OpenAI(options) }).chat.completions.create({
      model: 'FallbacksChain/Auto',
      messages: [{ role: 'user', content: 'Hi' }],
    }),
};

const twoRoutes = () =>
  createFallbacks({ chains: [{ id: 'Auto', entries: ['openai/A', 'openai/B'] }], ...quiet });

test.each(
  Object.keys(HOSTS).flatMap((host) => [
    [host, 'the default endpoint and key', {}],
    [host, 'its own endpoint and key', { baseURL: 'https://gateway.test/v1', apiKey: 'own' }],
  ]),
)('what %s learns about %s, every host knows', async (first, _name, options) => {
  const fallbacks = twoRoutes();
  await HOSTS[first](fallbacks, options);
  for (const call of Object.values(HOSTS)) await call(fallbacks, options);
  expect(called()).toEqual(['A', 'B', 'B', 'B', 'B']);
});

test.each([{ apiKey: 'other' }, { baseURL: 'https://other.test/v1' }])(
  '%o makes another route',
  async (options) => {
    const fallbacks = twoRoutes();
    await HOSTS['the AI SDK'](fallbacks, {});
    await HOSTS.LangChain(fallbacks, options);
    expect(called()).toEqual(['A', 'B', 'A', 'B']);
  },
);

test.each([
  ['OpenAI', () => createOpenAI(), () => new ChatOpenAI({ model: 'A' })],
  ['Anthropic', () => createAnthropic(), () => new ChatAnthropic({ model: 'A' })],
  ['DeepSeek', () => createDeepSeek(), () => new ChatDeepSeek({ model: 'A' })],
  ['Mistral', () => createMistral(), () => new ChatMistralAI({ model: 'A' })],
  [
    'Google',
    () => createGoogleGenerativeAI({ apiKey: 'key' }),
    () => new ChatGoogleGenerativeAI({ model: 'A', apiKey: 'key' }),
  ],
  ['initChatModel', () => createAnthropic(), () => initChatModel('anthropic:A')],
  [
    'initChatModel with tools',
    () => createOpenAI(),
    async () => (await initChatModel('openai:A')).bindTools([weather]),
  ],
])('inline chains give a default %s model one route id', async (_name, provider, model) => {
  const fallbacks = createFallbacks(quiet);
  const middleware = fallbackMiddleware([createOpenAI()('B')], fallbacks);
  await generateText({ model: wrapLanguageModel({ model: provider()('A'), middleware }), prompt: 'Hi' });
  await withFallbacks(await model(), [gpt('B')], fallbacks).invoke('Hi');
  expect(called()).toEqual(['A', 'B', 'B']);
});
