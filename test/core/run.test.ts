import { attemptsOf, servedBy } from 'fallchain';
import { expect, test, vi } from 'vitest';
import { after, core, httpError } from './support.ts';

const down = (status) => () => Promise.reject(httpError(status));
const hangs = (signal) => after(Infinity, undefined, signal);

test('run walks a chain with any client, and says who served', async () => {
  const { call } = core({}, { A: down(503), B: () => ({ text: 'Hi' }) });
  const result = await call();
  expect(result).toEqual({ text: 'Hi' });
  expect(servedBy(result)).toMatchObject({ chain: 'Auto', route: 'b/B', attempts: [{ code: 'SERVER' }, {}] });
  expect([servedBy({}), servedBy('text')]).toEqual([undefined, undefined]);
});

test('a task is raced only if it is said to be idempotent', async () => {
  const { call, asked } = core({ hedgeAfterMs: 100 }, { A: (signal) => after(1000, 'A', signal) });
  expect([await call(), await call({ idempotent: true }), asked]).toEqual(['A', 'B', ['A', 'A', 'B']]);
});

test("the caller's abort still reaches a result that is read later", async () => {
  const caller = new AbortController();
  const signal = await core({}, { A: (signal) => signal }).call({ signal: caller.signal });
  expect(signal.aborted).toBe(false);
  caller.abort();
  expect(signal.aborted).toBe(true);
});

test.each([
  ['an unknown chain', [{}, 'Nope'], 'UNKNOWN_CHAIN'],
  ['a misspelt option', [{ scop: 'x' }], 'INVALID_CONFIG'],
  ['a bad time', [{ deadlineMs: 'soon' }], 'INVALID_CONFIG'],
])('%s is refused before any attempt', async (_what, args, code) => {
  const { call, asked } = core();
  expect([(await call(...args)).code, asked]).toEqual([code, []]);
});

test("a call's policy outranks its chain's, which outranks the config's", async () => {
  const chains = [
    { id: 'Auto', entries: ['a/A', 'b/B'] },
    { id: 'Quick', entries: ['a/A', 'b/B'], firstOutputTimeoutMs: '2s' },
  ];
  const { call, fallbacks } = core({ chains, firstOutputTimeoutMs: 9000 }, { A: hangs, B: () => ({}) });
  const waited = async (...args) => {
    fallbacks.reset();
    return attemptsOf(await call(...args))[0].durationMs;
  };
  expect([
    await waited(),
    await waited({}, 'Quick'),
    await waited({ firstOutputTimeoutMs: 50 }, 'Quick'),
  ]).toEqual([9000, 2000, 50]);
});

test('deadlineMs ends a call even if the client ignores its signal', async () => {
  const error = await core({}, { A: () => new Promise(() => {}) }).call({ deadlineMs: 300 });
  expect([error.code, attemptsOf(error)]).toEqual([
    'TIMEOUT',
    [{ route: 'a/A', durationMs: 300, cancelled: true }],
  ]);
});

test('time while the process was suspended is not silence', async () => {
  const { begin, asked } = core({}, { A: (signal) => after(1000, 'A', signal) });
  const calls = Array.from({ length: 8 }, () => begin({ idempotent: true }));
  await vi.advanceTimersByTimeAsync(300);
  vi.setSystemTime(Date.now() + 600_000);
  await vi.advanceTimersByTimeAsync(700);
  expect([new Set(await Promise.all(calls)), asked.length]).toEqual([new Set(['A']), 8]);
});

test('close ends a probe that has outlived its call', async () => {
  const { call, fallbacks, models } = core({}, { A: down(401) });
  await call();
  let probe;
  models.A = (signal) => {
    probe = signal;
    return hangs(signal);
  };
  await vi.advanceTimersByTimeAsync(5000);
  expect([await call({ idempotent: true }), probe.aborted]).toEqual(['B', false]);
  await fallbacks.close();
  expect([probe.aborted, vi.getTimerCount()]).toEqual([true, 0]);
});

test('replaceConfig takes plain settings, and keeps the old ones if they are bad', async () => {
  const { call, fallbacks } = core();
  fallbacks.replaceConfig({ chains: [{ id: 'Auto', entries: ['c/C'] }] });
  expect(() => fallbacks.replaceConfig({ chains: 3 })).toThrow(/chains/);
  expect(await call()).toBe('C');
});

const REGIONS = [
  { id: 'Auto', entries: ['east', 'west'].map((id) => ({ provider: 'azure', model: 'gpt', id })) },
];

test('a drained route is tried last, for every tenant, and is not probed', async () => {
  const { call, fallbacks, asked, models, lines } = core({ chains: REGIONS });
  await fallbacks.drain('azure/gpt#east', { forMs: 60_000 });
  for (const scope of ['', 'one', 'two']) {
    await vi.advanceTimersByTimeAsync(10_000);
    await call({ scope, idempotent: true });
  }
  expect(asked).toEqual(['west', 'west', 'west']);
  expect(fallbacks.status('one')).toMatchObject([{ route: 'azure/gpt#east', code: 'DRAINED' }]);
  expect(lines.join()).toContain('azure/gpt#east (drained)');
  models.west = down(503);
  expect(await call()).toBe('east');
  expect(fallbacks.status()).toHaveLength(1);
});

test('a drain ends with its time, or with reset', async () => {
  const { call, fallbacks } = core({ chains: REGIONS });
  await fallbacks.drain('azure/gpt#east', { forMs: 1000 });
  await vi.advanceTimersByTimeAsync(1000);
  expect(await call()).toBe('east');
  await fallbacks.drain('azure/gpt#east');
  fallbacks.reset();
  expect(await call()).toBe('east');
});

test('an unknown route or a bad time cannot be drained', async () => {
  const { fallbacks } = core({ chains: REGIONS });
  await expect(fallbacks.drain('azure/gpt#eats')).rejects.toThrow(/no chain has the route.*azure\/gpt#east/i);
  await expect(fallbacks.drain('azure/gpt#east', { forMs: -1 })).rejects.toThrow('forMs');
});

test('an affinity key keeps to one member of a pool, and only the keys of a lost member move', async () => {
  const { call, models } = core({ chains: [{ id: 'Auto', entries: [{ pool: ['a/A', 'b/B', 'c/C'] }] }] });
  const members = async () => {
    const served = [];
    for (let key = 0; key < 60; key++) served.push(await call({ affinity: `user-${key}` }));
    return served;
  };
  const before = await members();
  expect([await members(), new Set(before).size]).toEqual([before, 3]);
  models.A = down(401);
  const moved = (await members()).filter((member, at) => member !== before[at]);
  expect(moved).toHaveLength(before.filter((member) => member === 'A').length);
});
