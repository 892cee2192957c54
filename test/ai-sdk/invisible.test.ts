import {
  defaultSettingsMiddleware,
  extractReasoningMiddleware,
  generateText,
  jsonSchema,
  Output,
  simulateStreamingMiddleware,
  stepCountIs,
  streamText,
  toUIMessageStream,
  wrapLanguageModel,
} from 'ai';
import { fallbackMiddleware, withFallbacks } from 'fallchain/ai-sdk';
import { answer, contentFilter } from 'fallchain/testing';
import { describe, expect, test } from 'vitest';
import { sample } from '../history/sample.ts';
import { endpoint, PROVIDERS } from './providers.ts';

const quiet = { logger: {} };
const wrap = (model, ...middleware) => wrapLanguageModel({ model, middleware });
const tools = { look: { inputSchema: jsonSchema({ type: 'object' }), execute: ({ at }) => `saw-${at}` } };

/** What differs between any two calls, or is fallchain's own. */
const VOLATILE =
  /^(?:fallchain|id|callId|messageId|timestamp|created|created_at|createTime|performance|stack|abortSignal|\w*Ms)$/;

function comparable(value) {
  const text = JSON.stringify(value, (key, field) => {
    if (VOLATILE.test(key)) return undefined;
    if (field instanceof Error) return { ...field, message: field.message };
    const isOurs =
      /^provider(?:Metadata|Options)$/.test(key) &&
      Object.keys(field ?? {}).every((name) => name === 'fallchain');
    return isOurs ? undefined : field;
  });
  return JSON.parse(text);
}

const CALLBACKS = ['onStart', 'onStepStart', 'onChunk', 'onStepFinish', 'onFinish', 'onError'];

const WAYS = {
  async plain(call) {
    const { content, usage, finishReason, warnings, response, providerMetadata } = await generateText(call);
    return { content, usage, finishReason, warnings, response, providerMetadata };
  },
  streamed: (call) => Array.fromAsync(streamText(call).fullStream),
  'as a UI stream': (call) => Array.fromAsync(toUIMessageStream({ stream: streamText(call).fullStream })),
};

async function observe(way, name, { replies, settings }, build) {
  const { model, requests } = endpoint(name, replies);
  const backup = endpoint('OpenAI', undefined, { baseURL: 'https://backup.test/v1' });
  const callbacks = [];
  const hooks = CALLBACKS.map((hook) => [hook, (event) => void callbacks.push([hook, comparable(event)])]);
  const call = {
    model: build(model, backup.model),
    prompt: 'Hello.',
    maxRetries: 0,
    ...Object.fromEntries(hooks),
    ...settings,
  };
  const outcome = await WAYS[way](call).catch((error) => ({ error }));
  expect([requests.length > 0, backup.requests]).toEqual([true, []]);
  const sent = requests.map(({ url, headers, rawBody }) => ({ url, headers, rawBody }));
  return { sent, callbacks, outcome: comparable(outcome) };
}

const CALLS = {
  'a text': {
    replies: [{ text: '<think>Hmm.</think>Hello.' }],
    settings: {
      instructions: 'Be brief.',
      temperature: 0.5,
      maxOutputTokens: 99,
      headers: { 'x-team': 'red' },
    },
  },
  'a tool loop': {
    replies: [{ call: 'call_1' }, { text: 'Done.' }],
    settings: { tools, stopWhen: stepCountIs(2) },
  },
  'an object': {
    replies: [{ text: '{"town":"Oslo"}' }],
    settings: { output: Output.object({ schema: jsonSchema({ type: 'object', required: ['town'] }) }) },
  },
  'a safety stop': { replies: [{ end: 'safety' }] },
};
const MOCK_CALLS = {
  'signed reasoning, with raw chunks': {
    replies: [answer({ reasoning: 'Hmm.', signature: 'sealed', text: 'Hello.' })],
    settings: { reasoning: 'high', include: { rawChunks: true, requestBody: true } },
  },
  'an answer that reached its limit': { replies: [answer({ truncated: true })] },
  'a refusal': { replies: [answer({ refusal: 'No.' })] },
};

const bare = (model) => model;
const chained = (model, backup) => withFallbacks(model, [backup], quiet);

describe.each(Object.keys(WAYS))('%s', (way) => {
  async function expectSame(name, call, without = bare, within = chained) {
    expect(await observe(way, name, call, within)).toEqual(await observe(way, name, call, without));
  }

  test.each(sample([...Object.keys(PROVIDERS), 'OpenAI', 'Responses', 'Anthropic', 'Compatible'], 2, way))(
    '%s',
    async (name) => {
      for (const call of Object.values(CALLS)) await expectSame(name, call);
    },
  );

  describe.each(sample(['Responses', 'Anthropic', 'Vertex'], 1, way))('%s', (name) => {
    test.each(Object.entries(MOCK_CALLS))('%s', (_call, call) => expectSame(name, call));
  });

  test('an error that is no trigger is the same error', async () => {
    // A chain's stream has begun by then, so the SDK puts the start and finish of a step around it.
    const errorOf = async (build) => {
      const { outcome } = await observe(way, 'OpenAI', { replies: [contentFilter()] }, build);
      return outcome.error ?? outcome.filter(({ type }) => type === 'error');
    };
    expect(await errorOf(chained)).toEqual(await errorOf(bare));
  });

  test.each([
    ['default settings', defaultSettingsMiddleware({ settings: { topP: 0.5 } })],
    ['extracted reasoning', extractReasoningMiddleware({ tagName: 'think' })],
    ['simulated streaming', simulateStreamingMiddleware()],
  ])('%s, on either side', async (_name, other) => {
    const alone = (model) => wrap(model, other);
    for (const call of [CALLS['a text'], CALLS['a tool loop']]) {
      await expectSame('Anthropic', call, alone, (model, backup) =>
        wrap(model, other, fallbackMiddleware([backup], quiet)),
      );
      await expectSame('Anthropic', call, alone, (model, backup) =>
        wrap(model, fallbackMiddleware([backup], quiet), other),
      );
    }
  });
});
