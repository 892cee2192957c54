import { inspect } from 'node:util';
import { ChatOpenAI } from '@langchain/openai';
import { SpanKind, SpanStatusCode } from '@opentelemetry/api';
import * as conventions from '@opentelemetry/semantic-conventions/incubating';
import { generateText, streamText } from 'ai';
import { fallbackChains } from 'fallchain/langchain';
import { fallbackClient } from 'fallchain/openai';
import { answer, badKey, cut, overloaded, stall } from 'fallchain/testing';
import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { PLANTED_KEY, setUp } from './support.ts';

const prompt = 'A planted prompt';
const idOf = (span) => span.spanContext().spanId;
const parentOf = (span) => span.parentSpanContext?.spanId;

const HOSTS = {
  'AI SDK, plain': ({ chains }) => generateText({ model: chains('Auto'), prompt }),
  'AI SDK, streamed': ({ chains }) => streamText({ model: chains('Auto'), prompt }).text,
  openai({ fallbacks, mock }) {
    const client = new OpenAI({ baseURL: `${mock.url}/v1`, apiKey: PLANTED_KEY, fetch: mock.fetch });
    return fallbackClient(fallbacks, { openai: client, google: client }).chat.completions.create({
      model: 'FallbacksChain/Auto',
      messages: [{ role: 'user', content: prompt }],
    });
  },
  LangChain({ fallbacks, mock }) {
    const configuration = { baseURL: `${mock.url}/v1`, fetch: mock.fetch };
    const provider = (model) => new ChatOpenAI({ model, apiKey: PLANTED_KEY, configuration });
    return fallbackChains(fallbacks, { openai: provider, google: provider })('Auto').invoke(prompt);
  },
};

test.each(Object.keys(HOSTS))(
  "%s: each attempt is a span under the caller's, free of secrets",
  async (host) => {
    const rig = setUp({
      primary: badKey({ message: `Incorrect API key ${PLANTED_KEY} for ${prompt}` }),
      backup: answer({ text: 'A planted answer', usage: { input: 11, output: 7 } }),
    });
    const caller = await rig.tracer.startActiveSpan('caller', async (span) => {
      await HOSTS[host](rig);
      return span;
    });
    const [first, second] = rig.attempts();
    expect(rig.attempts().map(parentOf)).toEqual([idOf(caller), idOf(caller)]);
    expect(first).toMatchObject({
      name: 'chat primary',
      kind: SpanKind.CLIENT,
      status: { code: SpanStatusCode.ERROR },
    });
    expect(first.attributes).toMatchObject({ 'error.type': 'AUTH', 'http.response.status_code': 401 });
    expect(second.status.code).toBe(SpanStatusCode.UNSET);
    expect(second.attributes).toMatchObject({
      [conventions.ATTR_GEN_AI_OPERATION_NAME]: conventions.GEN_AI_OPERATION_NAME_VALUE_CHAT,
      [conventions.ATTR_GEN_AI_PROVIDER_NAME]: conventions.GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI,
      [conventions.ATTR_GEN_AI_REQUEST_MODEL]: 'backup',
      [conventions.ATTR_GEN_AI_USAGE_INPUT_TOKENS]: 11,
      [conventions.ATTR_GEN_AI_USAGE_OUTPUT_TOKENS]: 7,
      'fallchain.chain': 'Auto',
      'fallchain.route': 'google/backup',
      'fallchain.attempt': 2,
    });
    const everything = [
      rig.attempts().map(({ attributes, events, status }) => [attributes, events, status]),
      await rig.exported(),
    ];
    expect(inspect(everything, { depth: null })).not.toContain('planted');
  },
);

test("the provider's own spans nest under their attempt, also when requests overlap", async () => {
  const { chains, tracer, spans, attempts } = setUp({ primary: overloaded({ delayMs: 5 }) });
  const ask = (name) =>
    tracer.startActiveSpan(name, (span) =>
      generateText({ model: chains('Auto'), prompt }).then(() => idOf(span)),
    );
  const [one, two] = await Promise.all([ask('one'), ask('two')]);
  expect(attempts().map(parentOf).sort()).toEqual([one, one, two, two].sort());
  const posts = spans().filter(({ name }) => name === 'POST');
  expect(posts.map(parentOf).sort()).toEqual(attempts().map(idOf).sort());
});

test("a stream's span has only conventional gen_ai names, and records a break after output", async () => {
  const { chains, attempts } = setUp({ primary: cut('text') }, { resume: false });
  await streamText({ model: chains('Auto'), prompt, onError() {} }).consumeStream();
  const [{ attributes }] = attempts();
  expect(attributes).toMatchObject({
    [conventions.ATTR_GEN_AI_REQUEST_STREAM]: true,
    [conventions.ATTR_GEN_AI_RESPONSE_TIME_TO_FIRST_CHUNK]: expect.any(Number),
    'error.type': 'TRANSPORT',
  });
  const own = Object.keys(attributes).filter((name) => !Object.values(conventions).includes(name));
  expect(own).toEqual(['fallchain.chain', 'fallchain.route', 'fallchain.attempt']);
});

test("a caller's abort ends the span without an error", async () => {
  const { chains, mock, attempts, points } = setUp({ primary: stall() });
  const controller = new AbortController();
  mock.nextRequest().then(() => controller.abort());
  await expect(
    generateText({ model: chains('Auto'), prompt, abortSignal: controller.signal }),
  ).rejects.toThrow();
  expect(attempts()).toMatchObject([
    { status: { code: SpanStatusCode.UNSET }, attributes: { 'fallchain.cancelled': true } },
  ]);
  expect(await points('fallchain.attempts')).toMatchObject([{ 'fallchain.outcome': 'cancelled' }]);
});

test("a child's span names its role", async () => {
  const { chains, attempts } = setUp();
  await generateText({ model: chains.delegate({ parent: chains('Auto'), role: 'scout' }).model, prompt });
  expect(attempts()[0].attributes['fallchain.role']).toBe('scout');
});
