import { InMemoryCache } from '@langchain/core/caches';
import { StringOutputParser } from '@langchain/core/output_parsers';
import { RunCollectorCallbackHandler } from '@langchain/core/tracers/run_collector';
import { FakeListChatModel } from '@langchain/core/utils/testing';
import { attemptsOf, createFallbacks } from 'fallchain';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { answer, badKey, contentFilter, httpError, overloaded } from 'fallchain/testing';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { CALLS, called, chatAt, claude, gpt, joined, mock, quiet, read, weather } from './support.ts';

const chain = (options = {}) => withFallbacks(gpt('A'), [claude('B')], { ...quiet, ...options });

test.each(Object.entries(CALLS))('%s says once who answered', async (_name, call) => {
  mock.script({ A: overloaded(), B: answer({ usage: { input: 7, output: 3 } }) });
  const message = await call(chain());
  expect(message.response_metadata.fallchain).toEqual({
    chain: 'inline',
    route: 'anthropic/B',
    stamp: expect.any(String),
    attempts: [
      { route: 'openai/A', code: 'SERVER', status: 503, durationMs: expect.any(Number) },
      { route: 'anthropic/B', durationMs: expect.any(Number), usage: { inputTokens: 7, outputTokens: 3 } },
    ],
  });
  expect(attemptsOf(message)).toEqual(message.response_metadata.fallchain.attempts);
  expect(message).toMatchObject({
    response_metadata: { model_name: 'B' },
    usage_metadata: { input_tokens: 7, output_tokens: 3 },
  });
});

test("a stream joins to the serving model's answer, whatever failed before it", async () => {
  const text = fc.string({ minLength: 1, maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(text, fc.integer({ min: 1, max: 8 }), fc.nat(2), async (text, chunks, serving) => {
      const names = ['A', 'B', 'C'];
      for (const [index, name] of names.entries()) {
        mock.script({ [name]: index < serving ? overloaded() : answer({ text, chunks }) });
      }
      const message = await joined(withFallbacks(gpt('A'), [claude('B'), gpt('C')], quiet).stream('Hi'));
      const { model_name } = message.response_metadata;
      expect([message.text, model_name, attemptsOf(message).length]).toEqual([
        text,
        names[serving],
        serving + 1,
      ]);
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each(['invoke', 'stream'])(
  'a trace of %s has one run, named for the model that answered',
  async (name) => {
    mock.script({ A: overloaded() });
    const tracer = Object.assign(new RunCollectorCallbackHandler(), { awaitHandlers: true });
    await CALLS[name](chain().bindTools([weather]), { callbacks: [tracer] });
    expect(tracer.tracedRuns).toMatchObject([
      {
        run_type: 'llm',
        child_runs: [],
        extra: { metadata: { ls_provider: 'anthropic', ls_model_name: 'B' } },
      },
    ]);
    expect(JSON.stringify(tracer.tracedRuns)).not.toContain('key-of');
  },
);

test('each input of a batch walks alone', async () => {
  mock.script({
    A: ({ rawBody }) =>
      rawBody.includes('fine') ? answer() : rawBody.includes('bad') ? contentFilter() : httpError(503),
  });
  const results = await chain().batch(['fine', 'unlucky', 'bad'], {}, { returnExceptions: true });
  expect(results.map((result) => result.text ?? result.status)).toEqual([
    'Answer from A.',
    'Answer from B.',
    400,
  ]);
  expect(mock.count('B')).toBe(1);
});

test('it pipes', async () => {
  mock.script({ A: overloaded() });
  const stream = chain().pipe(new StringOutputParser()).stream('Hi');
  expect(await read(stream, (text) => text)).toEqual({ text: 'Answer from B.' });
});

test.each(Object.entries(CALLS))('%s sends tools and options, bound on either side', async (_name, call) => {
  mock.script({ A: overloaded() });
  const outside = chain()
    .bindTools([weather], { tool_choice: 'weather' })
    .withConfig({ stop: ['END'] });
  const bind = (model) => model.bindTools([weather], { tool_choice: 'weather', stop: ['END'] });
  for (const model of [outside, withFallbacks(bind(gpt('A')), [bind(claude('B'))], quiet)]) await call(model);
  const sent = [
    {
      tools: [{ function: { name: 'weather' } }],
      tool_choice: { function: { name: 'weather' } },
      stop: ['END'],
    },
    { tools: [{ name: 'weather' }], tool_choice: { name: 'weather' }, stop_sequences: ['END'] },
  ];
  expect(mock.requests().map(({ body }) => body)).toMatchObject([...sent, ...sent]);
});

test('each member meets a schema its own way, and an answer that does not parse switches', async () => {
  const input = { city: 'Oslo' };
  mock.script({
    'gpt-4o': 'Not JSON.',
    B: ({ body }) =>
      body.tools ? answer({ toolCalls: [{ name: body.tools[0].name, input }] }) : JSON.stringify(input),
  });
  const fallbacks = createFallbacks(quiet);
  const model = withFallbacks(gpt('gpt-4o'), [claude('B')], fallbacks);
  const result = await model.withStructuredOutput(z.object({ city: z.string() })).invoke('Hi');
  expect(result).toEqual(input);
  expect(attemptsOf(result).map(({ route }) => route)).toEqual(['openai/gpt-4o', 'anthropic/B']);
  expect(fallbacks.status()).toEqual([]);
});

test.each([false, true])('structured output asks each member once (includeRaw: %s)', async (includeRaw) => {
  mock.script({ A: overloaded(), B: overloaded() });
  const structured = chain().withStructuredOutput(z.object({ city: z.string() }), { includeRaw });
  await expect(structured.invoke('Hi')).rejects.toMatchObject({ status: 503 });
  expect(called()).toEqual(['A', 'B']);
});

test('a backup without structured output does not break a primary that has it', async () => {
  mock.script({ 'gpt-4o': '{"city":"Oslo"}' });
  const backup = Object.assign(new FakeListChatModel({ responses: [''] }), {
    withStructuredOutput: undefined,
  });
  const model = withFallbacks(gpt('gpt-4o'), [backup], quiet);
  const structured = model.withStructuredOutput(z.object({ city: z.string() }), { includeRaw: true });
  expect(await structured.invoke('Hi')).toMatchObject({ parsed: { city: 'Oslo' }, raw: { type: 'ai' } });
});

test("the profile is the first model's, with its entry's limits", () => {
  const [small, large] = [gpt('gpt-4o'), gpt('gpt-5-mini')];
  expect(withFallbacks(large, [small]).profile).toEqual(large.profile);
  expect(withFallbacks({ model: large, contextWindow: 9000 }, []).profile.maxInputTokens).toBe(9000);
});

test('configurable.fallchain.scope keeps tenants apart', async () => {
  mock.script({ A: badKey() });
  const model = chain();
  const as = (scope) => ({ configurable: { fallchain: { scope } } });
  await CALLS.invoke(model, as('acme'));
  await CALLS.stream(model.withConfig(as('acme')));
  await CALLS.streamEvents(model, as('acme'));
  await CALLS.invoke(model, as('globex'));
  expect(called().join('')).toBe('ABBBAB');
});

test('configurable.fallchain.credentialProvider says whose headers a call carries', async () => {
  mock.script({ A: overloaded() });
  const fallbacks = createFallbacks({ chains: [{ id: 'Auto', entries: ['a/A', 'b/B'] }], ...quiet });
  const model = fallbackChains(fallbacks, { a: chatAt('a'), b: chatAt('b') })('Auto');
  const options = { headers: { authorization: 'Bearer tenant' } };
  await expect(model.invoke('Hi', { options })).rejects.toMatchObject({ code: 'AMBIGUOUS_CREDENTIALS' });
  await model.invoke('Hi', { options, configurable: { fallchain: { credentialProvider: 'a' } } });
  expect(mock.requests().map(({ headers }) => headers.authorization)).toEqual([
    'Bearer tenant',
    'Bearer key-of-b',
  ]);
});

test("a member's own callbacks and cache keep working", async () => {
  let ends = 0;
  const callbacks = [{ handleLLMEnd: () => ends++ }];
  const model = withFallbacks(gpt('A', { cache: new InMemoryCache(), callbacks }), [gpt('B')], quiet);
  await model.invoke('Hi');
  await model.invoke('Hi');
  expect(called()).toEqual(['A']);
  await expect.poll(() => ends).toBe(2);
});

test("a repair leaves the user's model as it was", async () => {
  const refusal = httpError(400, { message: "Unsupported parameter: 'temperature' is not supported here." });
  mock.script({ A: [refusal, answer()] });
  const primary = gpt('A', { temperature: 0.3 });
  await withFallbacks(primary, [], quiet).invoke('Hi');
  await primary.invoke('Hi');
  expect(mock.requests().map(({ body }) => body.temperature)).toEqual([0.3, undefined, 0.3]);
});

test.each([
  [() => withFallbacks(gpt('A'), gpt('B')), /an array of fallbacks/],
  [() => withFallbacks(gpt('A'), ['openai:B']), /found string/],
  [() => withFallbacks(gpt('A'), [Promise.resolve(gpt('B'))]), /await it first/],
  [() => fallbackChains(createFallbacks(), { a: gpt('A') }), /must be a function/],
])('bad input is refused with its cause (%#)', (build, message) => {
  expect(build).toThrow(message);
});
