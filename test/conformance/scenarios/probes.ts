import { answer, badKey, httpError, overloaded, rateLimit, stall } from 'fallchain/testing';
import { expect } from 'vitest';
import type { Rig } from '../rig.ts';
import { answersFrom, both, expectAnswer, type Group, streamed } from '../scenario.ts';

/** Benches the primary, and waits until it is due for a probe. */
async function bench(rig: Rig, thenScript: Parameters<Rig['mock']['script']>[0]): Promise<void> {
  rig.mock.script({ A: badKey() });
  await rig.call();
  rig.mock.script(thenScript);
  await rig.wait(rig.benchedMs('a/A') + 1);
}

export const probes: Group = {
  'a probe costs its caller nothing, and one of fifty calls sends it': both(async (start) => {
    const rig = await start();
    await bench(rig, { A: answer({ delayMs: 500 }) });
    const before = Date.now();
    const outcomes = await rig.together(50);
    expect([answersFrom('B', outcomes), Date.now() - before, rig.mock.count('A')]).toEqual([50, 0, 2]);
    expect(outcomes.flatMap(({ attempts }) => attempts).filter(({ probe }) => probe)).toHaveLength(1);
    await rig.wait(600);
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'a probe ends at its first output': streamed(async (start) => {
    const rig = await start();
    await bench(rig, { A: answer({ gapMs: 60_000 }) });
    await rig.call();
    await rig.wait(1);
    expect([rig.mock.openResponses, rig.status()]).toEqual([0, []]);
  }),

  'a probe does not hold an idle process open': both(async (start) => {
    const rig = await start();
    await bench(rig, { A: stall() });
    await rig.call();
    await rig.wait(2500);
    expect([rig.mock.count('A'), rig.mock.openResponses]).toEqual([2, 0]);
  }),

  "the caller's abort ends its probe": both(async (start) => {
    const rig = await start();
    await bench(rig, { A: stall(), B: stall() });
    const caller = new AbortController();
    setTimeout(() => caller.abort(), 100);
    await rig.call({ signal: caller.signal });
    expect([rig.mock.count('A'), rig.mock.openResponses]).toEqual([2, 0]);
  }),

  'after three probes that were cut short, the call itself is the probe': both(async (start) => {
    const rig = await start();
    await bench(rig, { A: answer({ delayMs: 5000 }) });
    const texts = (await rig.traffic(5, 20_000)).map(({ text }) => text.at(-2));
    expect(texts.join('')).toBe('BBBAA');
  }),

  'a primary that is slower than its backup wins its place back under traffic': both(async (start) => {
    const rig = await start();
    await bench(rig, { A: answer({ delayMs: 5000 }) });
    expect(answersFrom('A', (await rig.traffic(12, 1000)).slice(6))).toBe(6);
  }),

  'a route that refuses is probed often, and one that accepts less and less': streamed(async (start) => {
    const refusing = await start({ A: overloaded() });
    await refusing.traffic(60, 1000);
    expect(refusing.mock.count('A')).toBeGreaterThan(50);
    const silent = await start();
    await silent.warmUp({ A: stall() });
    const begun = Date.now();
    await silent.traffic(300, 1500);
    const sent = (fromMs: number) =>
      silent.mock.requests('A').filter(({ at }) => at - begun > fromMs && at - begun <= fromMs + 100_000);
    expect(sent(350_000).length).toBeLessThan(sent(10_000).length / 2);
  }),

  'a route that has become slower for good is learned anew': streamed(async (start) => {
    const rig = await start();
    await rig.warmUp({ A: answer({ firstTokenMs: 15_000 }) });
    const outcomes = await rig.traffic(280, 1500);
    expect([answersFrom('B', outcomes.slice(0, 200)), answersFrom('A', outcomes.slice(-15))]).toEqual([
      200, 15,
    ]);
  }),

  "nothing probes inside a rate limit's stated wait": both(async (start) => {
    const rig = await start({ A: rateLimit({ retryAfterMs: 50_000 }) });
    await rig.traffic(10, 5000);
    expect(rig.mock.count('A')).toBe(1);
  }),

  'a quota that resets in nine hours is called under 25 times': {
    ...both(async (start) => {
      const resetAt = Date.UTC(2027, 0, 4, 21);
      const body = { error: { code: 'insufficient_quota', message: 'The allowance is spent.' } };
      const rig = await start({ A: () => httpError(429, { body, retryAfterMs: resetAt - Date.now() }) });
      while (Date.now() < resetAt - 600_000) {
        expectAnswer(await rig.call(), 'B');
        await rig.wait(240_000);
      }
      expect(rig.mock.count('A')).toBeLessThan(25);
    }),
    wire: 'openai-chat',
  },
};
