import { answer, badKey, httpError, overloaded, rateLimit } from 'fallchain/testing';
import { expect } from 'vitest';
import type { Rig } from '../rig.ts';
import { both, expectAnswer, type Group } from '../scenario.ts';

const MINUTE = 60_000;

/** How long the primary is benched after each of several failures, each met as soon as it is back. */
async function benchTimes(rig: Rig, failures: number): Promise<number[]> {
  const times = [];
  while (times.length < failures) {
    expectAnswer(await rig.call(), 'B', 'AB');
    times.push(rig.benchedMs('a/A'));
    for (let left = times.at(-1); left > 0; left -= 5 * MINUTE) await rig.wait(Math.min(left, 5 * MINUTE));
  }
  return times;
}

async function expectOutFor(rig: Rig, ms: number) {
  expectAnswer(await rig.call(), 'B', 'AB');
  await rig.wait(ms - 1);
  expectAnswer(await rig.call(), 'B', 'B');
  await rig.wait(2);
  expectAnswer(await rig.call(), 'A', 'A');
}

export const recovery: Group = {
  'setting cooldownMs means timer: out for that long, then back for everyone': both(async (start) => {
    const rig = await start(
      { A: [overloaded(), answer(), overloaded(), answer({ delayMs: 10 })] },
      { config: { cooldownMs: MINUTE } },
    );
    await expectOutFor(rig, MINUTE);
    await rig.call();
    await rig.wait(MINUTE + 1);
    for (const outcome of await rig.together(5)) expectAnswer(outcome, 'A');
  }),

  'timer does not grow': both(async (start) => {
    const rig = await start({ A: overloaded() }, { config: { recovery: 'timer' } });
    expect(await benchTimes(rig, 3)).toEqual([5 * MINUTE, 5 * MINUTE, 5 * MINUTE]);
  }),

  'half-open doubles up to an hour, and a success starts it over': both(async (start) => {
    const rig = await start(
      { A: overloaded() },
      { config: { recovery: 'half-open', cooldownMs: 10 * MINUTE } },
    );
    expect((await benchTimes(rig, 5)).map((ms) => ms / MINUTE)).toEqual([10, 20, 40, 60, 60]);
    rig.mock.script({ A: [answer(), overloaded()] });
    expectAnswer(await rig.call(), 'A', 'A');
    expect(await benchTimes(rig, 1)).toEqual([10 * MINUTE]);
  }),

  'half-open never goes below cooldownMs': both(async (start) => {
    const rig = await start(
      { A: overloaded() },
      { config: { recovery: 'half-open', cooldownMs: 90 * MINUTE } },
    );
    expect(await benchTimes(rig, 2)).toEqual([90 * MINUTE, 90 * MINUTE]);
  }),

  'adaptive ignores single failures': both(async (start) => {
    const rig = await start({ A: [httpError(500), answer(), httpError(500), answer()] });
    for (const _ of [1, 2]) {
      expectAnswer(await rig.call(), 'B', 'AB');
      expectAnswer(await rig.call(), 'A', 'A');
    }
  }),

  'adaptive benches briefly after a second failure in a row': both(async (start) => {
    const rig = await start({ A: [overloaded(), overloaded(), answer()] });
    await rig.call();
    await rig.call();
    expectAnswer(await rig.call(), 'B', 'B');
    await rig.wait(rig.benchedMs('a/A') + 1);
    expectAnswer(await rig.call(), 'B');
    await rig.wait(1);
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'where each probe costs a caller, benches are longer but still low': both(async (start) => {
    const rig = await start({ A: overloaded() }, { config: { hedgeAfterMs: 'off' } });
    const [first, ...later] = await benchTimes(rig, 12);
    expect(first).toBe(0);
    expect(Math.min(...later)).toBeGreaterThanOrEqual(1000);
    expect(Math.max(...later)).toBeLessThanOrEqual(30_000);
  }),

  'adaptive benches for as long as a hint says': both(async (start) => {
    await expectOutFor(await start({ A: [rateLimit({ retryAfterMs: 45_000 }), answer()] }), 45_000);
  }),

  'adaptive follows a hint for an hour at most': both(async (start) => {
    const rig = await start({ A: rateLimit({ retryAfterMs: 90 * MINUTE }) });
    await rig.call();
    expect(rig.benchedMs('a/A')).toBeGreaterThan(0);
    expect(rig.benchedMs('a/A')).toBeLessThanOrEqual(60 * MINUTE);
  }),

  'adaptive benches a bad key at once, and probes it ever more rarely up to cooldownMs': both(
    async (start) => {
      const rig = await start({ A: badKey() }, { config: { hedgeAfterMs: 'off' } });
      expect((await benchTimes(rig, 8)).map((ms) => ms / 1000)).toEqual([5, 10, 20, 40, 80, 160, 300, 300]);
    },
  ),

  'revertPolicy: never keeps a benched route last': both(async (start) => {
    const config = { revertPolicy: 'never', cooldownMs: 1000 };
    const rig = await start(
      { A: [overloaded(), answer()], B: [answer(), answer(), overloaded()] },
      { config, entries: ['a/A', 'b/B'] },
    );
    await rig.call();
    await rig.wait(9 * MINUTE);
    expectAnswer(await rig.call(), 'B', 'B');
    expectAnswer(await rig.call(), 'A', 'BA');
  }),
};
