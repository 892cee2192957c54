import { expect, test, vi } from 'vitest';
import { after, core, httpError } from './support.ts';

const RACED = { idempotent: true };
const takes = (ms, name) => (signal) => after(ms, name, signal);

/** Starts a call at each interval, and gives each one's answer and time once all have ended. */
async function traffic({ begin }, calls, everyMs, settings = () => ({})) {
  const ended = [];
  let open = calls;
  for (let at = 0; at < calls; at++) {
    const start = Date.now();
    const end = (answer) => {
      ended[at] = { answer, tookMs: Date.now() - start };
      open--;
    };
    begin({ ...RACED, ...settings(at) }).then(end, () => end('failed'));
    await vi.advanceTimersByTimeAsync(everyMs);
  }
  while (open > 0) await vi.advanceTimersToNextTimerAsync();
  return ended;
}

const count = (ended, answer) => ended.filter((call) => call.answer === answer).length;

function givesUpAfter(ms) {
  const caller = new AbortController();
  setTimeout(() => caller.abort(new DOMException('The deadline passed', 'TimeoutError')), ms);
  return caller.signal;
}

test('a deadline does not duplicate calls to a route that usually meets it', async () => {
  const rig = core({}, { A: takes(7000, 'A'), B: takes(500, 'B') });
  await traffic(rig, 30, 1000);
  const ended = await traffic(rig, 100, 1000, () => ({ deadlineMs: 10_000 }));
  expect([count(ended, 'A'), rig.asked.includes('B')]).toEqual([100, false]);
  rig.models.A = takes(Infinity);
  expect(await rig.call({ ...RACED, deadlineMs: 10_000 })).toBe('B');
});

test('a deadline still ends the wait after an abort that the client ignores', async () => {
  const rig = core({}, { A: () => new Promise(() => {}) });
  expect((await rig.call({ deadlineMs: 5000, signal: givesUpAfter(100) })).name).toBe('TimeoutError');
});

test('tenants who each call once find a hang together, and the route comes back for all', async () => {
  const rig = core({}, { A: takes(Infinity), B: takes(500, 'B') });
  let user = 0;
  const asNewUser = () => ({ scope: `user-${user++}`, signal: givesUpAfter(8000) });
  expect(count(await traffic(rig, 60, 10_000, asNewUser), 'failed')).toBe(3);
  expect(rig.fallbacks.status('anyone')).toMatchObject([{ route: 'a/A', scope: '*' }]);
  rig.models.A = takes(500, 'A');
  expect(count((await traffic(rig, 30, 1000, asNewUser)).slice(-10), 'A')).toBe(10);
});

test('one tenant, however often it gives up, takes no route from the others', async () => {
  const rig = core({}, { A: takes(20_000, 'A') });
  await traffic(rig, 10, 5000, () => ({ scope: 'impatient', signal: givesUpAfter(4000) }));
  expect(await rig.call({ ...RACED, scope: 'patient' })).toBe('A');
});

test.runIf(process.env.FALLCHAIN_FULL).each([
  ['timer', { cooldownMs: 300_000 }, 50_000],
  ['half-open', { recovery: 'half-open', cooldownMs: 120_000 }, 50_000],
  ['adaptive', {}, 200_000],
])('under %s, a route that has become much slower comes back', async (_mode, options, slowMs) => {
  const rig = core(options, { A: takes(100, 'A') });
  await traffic(rig, 30, 1000);
  rig.models.A = takes(slowMs, 'A');
  expect(count((await traffic(rig, 4000, 1800)).slice(-100), 'A')).toBe(100);
});

test('when a third of a heavy load hangs, hedges that win do not queue for the budget', async () => {
  const rig = core({ hedgeAfterMs: 2000 }, { B: takes(4000, 'B') });
  let calls = 0;
  rig.models.A = (signal) => after(calls++ % 3 ? 100 : Infinity, 'A', signal);
  const ended = await traffic(rig, 1200, 50);
  expect(Math.max(...ended.slice(-300).map(({ tookMs }) => tookMs))).toBeLessThan(6500);
});

test('in a long hang with little traffic, few callers wait on a probe', async () => {
  const rig = core({}, { A: takes(100, 'A') });
  await traffic(rig, 30, 1000);
  rig.models.A = takes(Infinity);
  const ended = await traffic(rig, 40, 360_000);
  expect(ended.filter(({ tookMs }) => tookMs > 1000).length).toBeLessThan(10);
});

test('a refusal read from words is not confirmed by a failure of another kind', async () => {
  const errors = [httpError(500), httpError(403)];
  const rig = core({}, { A: () => (errors.length ? Promise.reject(errors.shift()) : 'A') });
  expect([await rig.call(), await rig.call(), await rig.call()]).toEqual(['B', 'B', 'A']);
});

test("a probe's signal is aborted once it has answered, since nobody reads its result", async () => {
  const rig = core({}, { A: () => Promise.reject(httpError(401)) });
  await rig.call();
  let probe;
  rig.models.A = (signal) => {
    probe = signal;
    return 'A';
  };
  await vi.advanceTimersByTimeAsync(5000);
  expect([await rig.call(RACED), probe.aborted, rig.fallbacks.status()]).toEqual(['B', true, []]);
});
