import { inspect } from 'node:util';
import { attemptsOf, createFallbacks } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import { createMockProvider, type Scripts } from 'fallchain/testing';
import OpenAI from 'openai';
import { afterEach, beforeEach, vi } from 'vitest';

export const model = 'FallbacksChain/Auto';
export const messages = [{ role: 'user' as const, content: 'Hello' }];
export const KEYS = { a: 'planted-key-a', b: 'planted-key-b' };

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (name.includes('OPENAI_')) vi.stubEnv(name, undefined);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

/** A mock that stands in for the global `fetch`, so that no request can leave the process. */
export function mockFetch(scripts: Scripts = {}) {
  const mock = createMockProvider(scripts);
  vi.stubGlobal('fetch', mock.fetch);
  return mock;
}

export const fallbacksOf = (entries: unknown[], config = {}) =>
  createFallbacks({ chains: [{ id: 'Auto', entries }], logger: {}, ...config });

export const clientOf = (name: keyof typeof KEYS, options = {}) =>
  new OpenAI({ baseURL: `https://${name}.test/v1`, apiKey: KEYS[name], logLevel: 'off', ...options });

/** The chain `a/A`, `b/B` in front of a mock. */
export function setUp(scripts: Scripts = {}, { entries = ['a/A', 'b/B'], config = {}, options = {} } = {}) {
  const mock = mockFetch(scripts);
  const fallbacks = fallbacksOf(entries, config);
  return {
    mock,
    fallbacks,
    client: fallbackClient(fallbacks, { a: clientOf('a'), b: clientOf('b') }, options),
  };
}

export const plantedIn = (value: unknown) =>
  [...new Set(inspect(value, { depth: null, maxStringLength: null }).match(/planted-[\w-]+/g))].sort();

export const failureOf = (work: PromiseLike<unknown>) =>
  work.then(
    () => Promise.reject(new Error('Expected a failure')),
    (error) => error,
  );

export async function textOf(stream) {
  let text = '';
  for await (const chunk of stream) text += chunk.choices?.[0]?.delta.content ?? chunk.delta ?? '';
  return text;
}

export const sse = (...events: object[]) => ({
  headers: { 'content-type': 'text/event-stream' },
  body: events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''),
});

export const trail = (value: unknown) =>
  attemptsOf(value).map(({ route, code }) => `${route} ${code ?? 'ok'}`);
