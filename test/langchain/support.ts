import { ChatAnthropic } from '@langchain/anthropic';
import { tool } from '@langchain/core/tools';
import { ChatOpenAI } from '@langchain/openai';
import { createMockProvider } from 'fallchain/testing';
import { afterEach, beforeEach, vi } from 'vitest';
import { z } from 'zod';
import './no-network.ts';

export const mock = createMockProvider();
export const quiet = { logger: {} };

export const isFullRun = Boolean(process.env.FALLCHAIN_FULL);

// Set for good, and not only for each test, since a probe may outlive its test and a client may keep this function.
globalThis.fetch = mock.fetch;
beforeEach(() => {
  mock.clear();
  vi.stubGlobal('fetch', mock.fetch);
  for (const name of Object.keys(process.env)) {
    if (
      /^(OPENAI|ANTHROPIC|LANGSMITH|LANGCHAIN|AWS|BEDROCK|AZURE|GOOGLE|GROQ|OLLAMA|MISTRAL|XAI|OPENROUTER|DEEPSEEK)_/.test(
        name,
      )
    )
      vi.stubEnv(name, undefined);
  }
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
});

export const called = () => mock.requests().map(({ model }) => model);

export const settings = (name) => ({
  apiKey: `key-of-${name}`,
  configuration: { baseURL: `https://${name}.test/v1` },
});
export const chatAt = (name) => (model) => new ChatOpenAI({ model, ...settings(name) });
export const gpt = (model, fields = {}) => new ChatOpenAI({ model, ...settings('openai'), ...fields });
export const claude = (model, fields = {}) =>
  new ChatAnthropic({
    model,
    apiKey: 'key-of-anthropic',
    anthropicApiUrl: 'https://anthropic.test',
    ...fields,
  });

export const weather = tool(({ city }) => `Sunny in ${city}.`, {
  name: 'weather',
  description: 'Gives the weather.',
  schema: z.object({ city: z.string() }),
});

export const ask = (content = 'Go.') => ({ messages: [{ role: 'user', content }] });

/** What a reader gets from a stream, and the error that ended it. */
export async function read(stream, textOf = (chunk) => chunk.text) {
  const seen = { text: '', error: undefined };
  try {
    for await (const item of await stream) seen.text += textOf(item) ?? '';
  } catch (error) {
    seen.error = error;
  }
  return seen;
}

export async function joined(stream) {
  let message;
  for await (const chunk of await stream) message = message?.concat(chunk) ?? chunk;
  return message;
}

export const CALLS = {
  invoke: (model, options) => model.invoke('Hi', options),
  stream: (model, options) => joined(model.stream('Hi', options)),
  streamEvents: (model, options) => model.streamEvents('Hi', options),
};
