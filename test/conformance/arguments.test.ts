import { createOpenAI } from '@ai-sdk/openai';
import { ChatOpenAI } from '@langchain/openai';
import { generateText } from 'ai';
import { createFallbacks } from 'fallchain';
import * as aiSdk from 'fallchain/ai-sdk';
import * as langchain from 'fallchain/langchain';
import { fallbackClient } from 'fallchain/openai';
import { createMockProvider } from 'fallchain/testing';
import { describe, expect, test } from 'vitest';

const mock = createMockProvider();
const client = { apiKey: 'key', baseURL: 'https://a.test/v1', fetch: mock.fetch };
const config = { chains: [{ id: 'Auto', entries: ['a/first'] }] };
const refusal = (message) =>
  expect.objectContaining({ code: 'INVALID_CONFIG', message: expect.stringMatching(message) });

describe.each([
  ['AI SDK', aiSdk.fallbackChains],
  ['LangChain', langchain.fallbackChains],
  ['openai client', fallbackClient],
])('%s', (_name, bind) => {
  test.each([config, Promise.resolve(createFallbacks(config)), undefined])(
    'refuses what is not a fallbacks object: %#',
    (given) => expect(() => bind(given, {})).toThrow(refusal(/awaited result of loadFallbacks/)),
  );

  test('names the provider when none is given', () => {
    expect(() => bind(createFallbacks(config))).toThrow(/no provider is named "a"/);
  });

  test('refuses a provider given as a string', () => {
    expect(() => bind(createFallbacks(config), { a: 'openai' })).toThrow(refusal(/provider "a" must be/));
  });
});

const aiChains = aiSdk.fallbackChains(createFallbacks(config), { a: createOpenAI(client) });
const lcChains = langchain.fallbackChains(createFallbacks(config), {
  a: (model) => new ChatOpenAI({ model, apiKey: 'key', configuration: client }),
});

test('AI SDK: a delegation with no parent says so', () => {
  expect(() => aiChains.delegate({})).toThrow(refusal(/model but found undefined/));
});

test.each([
  [
    'AI SDK',
    (fallchain) => generateText({ model: aiChains('Auto'), prompt: 'Hi', providerOptions: { fallchain } }),
  ],
  ['LangChain', (fallchain) => lcChains('Auto').invoke('Hi', { configurable: { fallchain } })],
])("%s: a misspelt scope is refused, and does not share tenants' health", async (_name, call) => {
  await expect(call({ scop: 'tenant' })).rejects.toEqual(refusal(/"scop".*scope/));
  await expect(call('tenant')).rejects.toThrow();
  expect(mock.count()).toBe(0);
});
