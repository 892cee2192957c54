import { answer, overloaded } from 'fallchain/testing';
import { expect } from 'vitest';
import { answersFrom, both, expectAnswer, type Group } from '../scenario.ts';

const pooled = { entries: [{ pool: ['a/A', { provider: 'b', model: 'B', weight: 2 }] }, 'c/C'] };

export const pools: Group = {
  'members share the load by weight': both(async (start) => {
    const outcomes = await (await start({}, pooled)).together(30);
    expect(Math.abs(answersFrom('A', outcomes) - 10)).toBeLessThanOrEqual(1);
    expect(answersFrom('A', outcomes) + answersFrom('B', outcomes)).toBe(30);
  }),

  'a call leaves the pool only when no member can serve': both(async (start) => {
    const rig = await start({ B: overloaded() }, pooled);
    expect(answersFrom('A', await rig.together(6))).toBe(6);
    rig.mock.script({ A: overloaded() });
    expectAnswer(await rig.call(), 'C');
  }),

  'a member whose headers say that it is spent is avoided until its reset': both(async (start) => {
    const headers = { 'x-ratelimit-remaining-requests': '0', 'x-ratelimit-reset-requests': '20s' };
    const rig = await start({ B: [answer({ headers }), answer()] }, pooled);
    await rig.traffic(10, 1000);
    expect(rig.mock.count('B')).toBe(1);
    await rig.wait(20_000);
    expect(answersFrom('B', await rig.together(3))).toBeGreaterThan(0);
  }),
};
