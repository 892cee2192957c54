import { inspect } from 'node:util';
import { generateText, streamText } from 'ai';
import { answer, cut, overloaded, stall } from 'fallchain/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setUp } from './support.ts';

const prompt = 'Hello';
const MARKS = ['hedge', 'probe', 'resumed', 'cancelled'];
const marksOf = ({ attributes }) => [
  attributes['fallchain.route'],
  ...MARKS.filter((mark) => attributes[`fallchain.${mark}`]),
];

test('a hedge and the attempt that lost to it both show', async () => {
  const { chains, attempts, points } = setUp(
    { primary: stall(), backup: answer({ usage: { input: 11, output: 7 } }) },
    { hedgeAfterMs: 5 },
  );
  await generateText({ model: chains('Auto'), prompt });
  expect(attempts().map(marksOf).sort()).toEqual([
    ['google/backup', 'hedge'],
    ['openai/primary', 'cancelled'],
  ]);
  const hedge = attempts().find(({ attributes }) => attributes['fallchain.hedge']);
  expect(hedge.attributes['gen_ai.usage.input_tokens']).toBe(11);
  expect(await points('fallchain.attempts')).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ 'fallchain.hedge': true, 'fallchain.outcome': 'answered', value: 1 }),
      expect.objectContaining({
        'fallchain.route': 'openai/primary',
        'fallchain.outcome': 'cancelled',
        value: 1,
      }),
    ]),
  );
});

test("a probe has a span under its caller's, and is counted apart", async () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const { chains, fallbacks, attempts, points, mock, tracer } = setUp({ primary: overloaded() });
  const ask = () => generateText({ model: chains('Auto'), prompt });
  for (let call = 0; call < 10 && fallbacks.status().length === 0; call++) await ask();
  mock.script({ primary: answer({ usage: { input: 11, output: 7 } }) });
  vi.advanceTimersByTime(2_000);
  const caller = await tracer.startActiveSpan('caller', (span) =>
    ask().then(() => span.spanContext().spanId),
  );
  const probes = () => attempts().filter(({ attributes }) => attributes['fallchain.probe']);
  await expect.poll(probes).toMatchObject([
    {
      parentSpanContext: { spanId: caller },
      attributes: { 'fallchain.route': 'openai/primary', 'gen_ai.usage.input_tokens': 11 },
    },
  ]);
  expect((await points('fallchain.attempts')).filter((point) => point['fallchain.probe'])).toMatchObject([
    { value: 1 },
  ]);
});

test('a resumed answer shows on the attempt and the switch', async () => {
  const { chains, attempts, points } = setUp({ primary: cut('text') });
  await streamText({ model: chains('Auto'), prompt }).text;
  expect(attempts().map(marksOf)).toEqual([['openai/primary'], ['google/backup', 'resumed']]);
  expect((await points('fallchain.attempts')).at(-1)).toMatchObject({
    'fallchain.resumed': true,
    'fallchain.outcome': 'answered',
  });
  expect(await points('fallchain.switches')).toMatchObject([
    { 'fallchain.resumed': true, 'error.type': 'TRANSPORT' },
  ]);
});

test('no secret of a call reaches the spans or metrics of its failures, hedges and resumes', async () => {
  const rig = setUp(
    {
      primary: [overloaded({ message: 'planted echo' }), stall(), cut('text')],
      backup: answer({ text: 'A planted answer' }),
    },
    { hedgeAfterMs: 50, scope: 'planted-tenant' },
  );
  const headers = { 'x-any-name': 'planted-header' };
  for (let call = 0; call < 3; call++)
    await streamText({ model: rig.chains('Auto'), prompt: 'A planted prompt', headers }).text;
  expect(rig.attempts().flatMap(marksOf)).toEqual(expect.arrayContaining(['hedge', 'resumed']));
  const spans = rig
    .attempts()
    .map(({ name, attributes, events, status }) => [name, attributes, events, status]);
  expect(inspect([spans, await rig.exported()], { depth: null })).not.toContain('planted');
});

test('a failed attempt keeps the tokens that it was billed for', async () => {
  const { chains, attempts } = setUp(
    { primary: answer({ usage: { input: 11, output: 7 } }) },
    { accept: ({ route }) => route !== 'openai/primary' },
  );
  await generateText({ model: chains('Auto'), prompt });
  expect(attempts()[0].attributes).toMatchObject({
    'error.type': 'INVALID_OUTPUT',
    'gen_ai.usage.input_tokens': 11,
    'gen_ai.usage.output_tokens': 7,
  });
});
