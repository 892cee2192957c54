import { JsonOutputParser, StringOutputParser } from '@langchain/core/output_parsers';
import { ChatPromptTemplate } from '@langchain/core/prompts';
import { RunnableLambda } from '@langchain/core/runnables';
import { RunCollectorCallbackHandler } from '@langchain/core/tracers/run_collector';
import { attemptsOf, createFallbacks } from 'fallchain';
import { withFallbacks } from 'fallchain/langchain';
import { answer, badKey, endEarly, httpError, overloaded, stall, streamError } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { called, claude, gpt, mock, quiet, read } from './support.ts';

const prompt = ChatPromptTemplate.fromTemplate('Say {word}.');
const input = { word: 'hi' };
const pipeline = (model, parser = new StringOutputParser()) => prompt.pipe(model).pipe(parser);
const pipelines = (options = quiet) => withFallbacks(pipeline(gpt('A')), [pipeline(claude('B'))], options);
const itself = (value) => value;
const failing = (fields) =>
  RunnableLambda.from(() => Promise.reject(Object.assign(new Error('No.'), fields)));

test('a model inside a pipeline is asked once, and shares its health with the bare model', async () => {
  mock.script({ A: overloaded() });
  const fallbacks = createFallbacks({ recovery: 'timer', ...quiet });
  expect(await pipelines(fallbacks).invoke(input)).toBe('Answer from B.');
  await withFallbacks(gpt('A'), [claude('B')], fallbacks).invoke('Hi');
  expect(called()).toEqual(['A', 'B', 'B']);
});

test('a model inside a pipeline is repaired', async () => {
  const refusal = httpError(400, { message: "Unsupported parameter: 'temperature' is not supported here." });
  mock.script({ A: [refusal, answer()] });
  await withFallbacks(pipeline(gpt('A', { temperature: 0.3 })), [], quiet).invoke(input);
  expect(mock.requests().map(({ body }) => body.temperature)).toEqual([0.3, undefined]);
});

test("a parser's error switches and benches nothing, whatever the model wrote", async () => {
  mock.script({ A: 'Error 429: rate limit exceeded', B: '{"ok":true}' });
  const fallbacks = createFallbacks({ recovery: 'timer', ...quiet });
  const [first, second] = [gpt('A'), claude('B')].map((model) => pipeline(model, new JsonOutputParser()));
  const result = await withFallbacks(first, [second], fallbacks).invoke(input);
  expect(result).toEqual({ ok: true });
  expect(attemptsOf(result)).toMatchObject([{ code: 'UNKNOWN' }, { route: 'anthropic/B' }]);
  expect(fallbacks.status()).toEqual([]);
});

test('an error after an empty first chunk switches', async () => {
  mock.script({ A: streamError('preamble') });
  expect(await read(pipelines().stream(input), itself)).toEqual({ text: 'Answer from B.' });
});

test('a stream that ends early does not pass as whole', async () => {
  mock.script({ A: endEarly('text') });
  expect(await read(pipelines().stream(input), itself)).toMatchObject({
    text: 'Answ',
    error: { code: 'TRANSPORT' },
  });
});

test('a message from a pipeline says who answered', async () => {
  mock.script({ A: badKey() });
  const message = await withFallbacks(prompt.pipe(gpt('A')), [prompt.pipe(claude('B'))], quiet).invoke(input);
  expect(message.response_metadata.fallchain).toMatchObject({ chain: 'inline', route: 'anthropic/B' });
});

test("the caller's abort reaches the model and switches nothing", async () => {
  mock.script({ A: stall() });
  const controller = new AbortController();
  const result = pipelines().invoke(input, { signal: controller.signal });
  const request = await mock.nextRequest('A');
  controller.abort();
  await expect(result).rejects.toMatchObject({ name: 'AbortError' });
  await request.closed;
  expect(called()).toEqual(['A']);
});

test.each([{}, { callbacks: [{}] }])('leaving a stream closes the request (%o)', async (config) => {
  mock.script({ A: stall('text') });
  for await (const text of await pipelines().stream(input, config)) if (text) break;
  await mock.requests('A')[0].closed;
  expect(mock.requests()).toMatchObject([{ hungUp: true }]);
});

test('a lambda is benched, and unrelated lambdas are not', async () => {
  const fallbacks = createFallbacks(quiet);
  const backup = RunnableLambda.from(() => ({ by: 'backup' }));
  const broken = failing({ status: 401 });
  await withFallbacks(broken, [backup], fallbacks).invoke(0);
  expect(attemptsOf(await withFallbacks(broken, [backup], fallbacks).invoke(0))).toHaveLength(1);
  const unrelated = RunnableLambda.from(() => ({ by: 'unrelated' }));
  expect(await withFallbacks(unrelated, [backup], fallbacks).invoke(0)).toEqual({ by: 'unrelated' });
});

test.each(['', 0, null, undefined])('%o is a proper result of a lambda', async (value) => {
  const chain = withFallbacks(
    RunnableLambda.from(() => value),
    [RunnableLambda.from(() => 'backup')],
    quiet,
  );
  expect(await chain.invoke(0)).toBe(value);
});

test('a batch reruns only the input that failed', async () => {
  const half = RunnableLambda.from((n) => (n % 2 ? failing({}).invoke(n) : n / 2));
  const backup = RunnableLambda.from((n) => (n === 1 ? 'one' : failing({}).invoke(n)));
  const results = await withFallbacks(half, [backup], quiet).batch([4, 1, 3], {}, { returnExceptions: true });
  expect(results).toEqual([2, 'one', expect.any(Error)]);
});

test("a trace has the members' runs under the chain's", async () => {
  const tracer = Object.assign(new RunCollectorCallbackHandler(), { awaitHandlers: true });
  await withFallbacks(failing({}), [RunnableLambda.from(itself)], quiet).invoke(1, { callbacks: [tracer] });
  expect(tracer.tracedRuns).toMatchObject([
    {
      name: 'FallbackRunnable',
      child_runs: [{ error: expect.stringContaining('No.') }, { outputs: { output: 1 } }],
    },
  ]);
});

test('a pipeline that is streamed to a reader of tokens switches on a parser error before output', async () => {
  mock.script({ A: 'Not JSON.', B: '{"ok":true}' });
  const parse = RunnableLambda.from((text) => JSON.parse(text));
  const [first, second] = [gpt('A'), claude('B')].map((model) => pipeline(model).pipe(parse));
  const events = withFallbacks(first, [second], quiet).streamEvents(input, { version: 'v2' });
  let last;
  for await (const event of events) last = event;
  expect(last).toMatchObject({ event: 'on_chain_end', data: { output: { ok: true } } });
});

test('runnables with no model have plain names, and health of their own', async () => {
  const failing = RunnableLambda.from(() =>
    Promise.reject(Object.assign(new Error('Bad key.'), { status: 401 })),
  );
  const model = withFallbacks(failing, [RunnableLambda.from(() => ({}))], quiet);
  const routes = async () => attemptsOf(await model.invoke('Hi')).map(({ route }) => route);
  expect([await routes(), await routes()]).toEqual(
    [2, 1].map((count) => Array(count).fill('runnable/RunnableLambda')),
  );
});
