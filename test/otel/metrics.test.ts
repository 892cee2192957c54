import { metrics, trace } from '@opentelemetry/api';
import { generateText, streamText } from 'ai';
import { memoryStore } from 'fallchain';
import { answer, badKey } from 'fallchain/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { setUp } from './support.ts';

const ask = ({ chains }) => generateText({ model: chains('Auto'), prompt: 'Hello' });
const PRIMARY_AUTH = { 'fallchain.route': 'openai/primary', 'error.type': 'AUTH' };

test('attempts and switches are counted by route and code', async () => {
  const rig = setUp({ primary: badKey() });
  await ask(rig);
  await ask(rig);
  expect(await rig.points('fallchain.attempts')).toEqual([
    { 'fallchain.chain': 'Auto', ...PRIMARY_AUTH, 'fallchain.outcome': 'failed', value: 1 },
    {
      'fallchain.chain': 'Auto',
      'fallchain.route': 'google/backup',
      'fallchain.outcome': 'answered',
      value: 2,
    },
  ]);
  expect(await rig.points('fallchain.switches')).toEqual([
    { 'fallchain.chain': 'Auto', ...PRIMARY_AUTH, 'fallchain.next_route': 'google/backup', value: 1 },
  ]);
});

test('time to first output is in seconds, and leaves out the rest of the stream', async () => {
  const { chains, points, mock } = setUp({ primary: answer({ firstTokenMs: 1_500, gapMs: 4_000 }) });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const arrived = mock.nextRequest();
  const { text } = streamText({ model: chains('Auto'), prompt: 'Hello' });
  await arrived;
  await vi.advanceTimersByTimeAsync(20_000);
  await text;
  vi.useRealTimers();
  expect(await points('fallchain.time_to_first_output')).toMatchObject([
    { 'fallchain.route': 'openai/primary', 'gen_ai.request.stream': true, value: { count: 1, sum: 1.5 } },
  ]);
});

test('the gauge counts benched routes, and falls to 0 when they are back', async () => {
  const rig = setUp({ primary: badKey() });
  await ask(rig);
  expect(await rig.points('fallchain.benched')).toEqual([{ ...PRIMARY_AUTH, value: 1 }]);
  rig.fallbacks.reset();
  expect(await rig.points('fallchain.benched')).toEqual([{ ...PRIMARY_AUTH, value: 0 }]);
});

test('the gauge counts a drained route once, whatever the tenants', async () => {
  const { fallbacks, points } = setUp({}, { scope: 'acme' });
  const drained = { 'fallchain.route': 'openai/primary', 'error.type': 'DRAINED' };
  await fallbacks.drain('openai/primary');
  expect(await points('fallchain.benched')).toEqual([{ ...drained, value: 1 }]);
  fallbacks.reset();
  expect(await points('fallchain.benched')).toEqual([{ ...drained, value: 0 }]);
});

test('wrappers built per request count a bench once for each tenant, and name no tenant', async () => {
  const { build, points } = setUp({ primary: badKey() }, { store: memoryStore() });
  for (const scope of ['acme', 'acme', 'other']) await ask(build({ scope }));
  expect(await points('fallchain.benched')).toEqual([{ ...PRIMARY_AUTH, value: 2 }]);
});

test('with no SDK nothing breaks, and one that is registered later is used', async () => {
  const rig = setUp({ primary: badKey() }, { global: true });
  expect((await ask(rig)).text).toBe('Answer from backup.');
  expect(rig.attempts()).toEqual([]);
  trace.setGlobalTracerProvider(rig.tracerProvider);
  metrics.setGlobalMeterProvider(rig.meterProvider);
  await ask(rig);
  expect(rig.attempts()).toHaveLength(1);
  expect(await rig.points('fallchain.benched')).toEqual([{ ...PRIMARY_AUTH, value: 1 }]);
});

test('pins cannot make series without end', async () => {
  const { chains, points } = setUp();
  for (let index = 0; index < 220; index++) {
    const { model } = chains.delegate({ parent: chains('Auto'), pin: { model: `m${index}` } });
    await model.doGenerate({ prompt: [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }] });
  }
  const series = await points('fallchain.attempts');
  expect(series).toHaveLength(200);
  expect(series.at(-1)).toMatchObject({ 'fallchain.route': '_OTHER', value: 21 });
});
