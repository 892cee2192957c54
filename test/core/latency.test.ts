import { expect, test } from 'vitest';
import { systemClock } from '../../src/clock.ts';
import { memoryStore } from '../../src/health/memory-store.ts';
import { Latency } from '../../src/memory/latency.ts';
import { RouteMemory } from '../../src/memory/route-memory.ts';

const SMALL = { size: 100, asksForReasoning: false, hasTools: false };

function learned(streams, timesMs, { chunks = 0, tokens = 0 } = {}) {
  const latency = new Latency(streams);
  for (const ms of timesMs) {
    latency.noteOutput(ms, SMALL);
    latency.noteWholeAnswer(0, chunks, tokens);
  }
  return latency;
}

const QUICK = Array.from({ length: 50 }, (_, at) => 400 + 20 * at);

test.each([
  [30, 'a stream with no history', learned(true, []), SMALL],
  [10, 'a stream on a quick route', learned(true, QUICK), SMALL],
  [50, 'a route that once took 25 s', learned(true, [...QUICK, 25_000]), SMALL],
  [120, 'a plain call', learned(false, QUICK), SMALL],
  [30, 'a plain call where answers take 50 ms', learned(false, Array(30).fill(50)), SMALL],
  [180, 'a route that reasons in silence', learned(true, QUICK, { tokens: 9 }), SMALL],
  [180, 'a request for reasoning', learned(true, QUICK), { ...SMALL, asksForReasoning: true }],
  [
    10,
    'the same where reasoning is streamed',
    learned(true, QUICK, { chunks: 2, tokens: 9 }),
    { ...SMALL, asksForReasoning: true },
  ],
  [180, 'a far larger prompt', learned(true, QUICK), { ...SMALL, size: 90_000 }],
])('one attempt alone gets %i s: %s', (seconds, _what, latency, demand) => {
  expect(latency.patienceMs(demand)).toBe(seconds * 1000);
});

test.each([
  [true, 'three long waits on a quick route', learned(true, QUICK), [3500, 2500, 1500]],
  [false, 'many short ones', learned(true, QUICK), Array(40).fill(1500)],
  [false, 'one long wait and a new call', learned(true, QUICK), [9000, 300]],
  [false, 'two long plain calls', learned(false, QUICK), [90_000, 80_000]],
  [
    false,
    'three hard requests where one in five is hard',
    learned(true, [...QUICK, ...Array(12).fill(40_000)], { tokens: 9 }),
    [30_000, 25_000, 20_000],
  ],
  [false, 'a crowd of 8 s with no history', learned(true, []), Array(20).fill(8000)],
  [true, 'a crowd of 10 s with no history', learned(true, []), Array(20).fill(10_000)],
])('the route is out: %s, for %s', (isOut, _what, latency, waitsMs) => {
  expect(latency.isUnlikely(waitsMs)).toBe(isOut);
});

test('old samples give way to new ones', () => {
  expect(learned(true, [200_000, ...Array(600).fill(500)]).patienceMs(SMALL)).toBe(10_000);
});

test('what is learned about routes and tenants is bounded', () => {
  const memory = RouteMemory.of(memoryStore(), systemClock);
  const first = memory.stateOf('tenant', 'route');
  for (let at = 0; at < 11_000; at++) memory.stateOf(`tenant-${at}`, `route-${at}`);
  expect([memory.peek('tenant', 'route'), memory.statsOf('route') === first.stats]).toEqual([
    undefined,
    false,
  ]);
});
