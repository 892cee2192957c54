import { answer, badKey, empty, httpError, overloaded, rateLimit, stall } from 'fallchain/testing';
import { expect } from 'vitest';
import { deadline } from '../clock.ts';
import { both, each, expectAnswer, type Group } from '../scenario.ts';

const hint = (seconds: number) => rateLimit({ retryAfterMs: seconds * 1000 });
const halfOpen = { config: { recovery: 'half-open', cooldownMs: 60_000 } };

export const cooldowns: Group = {
  'with every route benched, all are tried, soonest to recover first': both(async (start) => {
    const rig = await start({ A: [hint(90), answer()], B: hint(30), C: hint(60) });
    await rig.call();
    expectAnswer(await rig.call(), 'A', 'BCA');
  }),

  'a benched route is tried after the healthy ones fail': both(async (start) => {
    const rig = await start({ A: [hint(90), answer()], B: [answer(), overloaded()], C: overloaded() });
    await rig.call();
    expectAnswer(await rig.call(), 'A', 'BCA');
  }),

  ...each(
    { 'rate limit': hint(60), 'refused key': badKey() },
    "one model's %s leaves its sibling usable",
    (step) =>
      both(async (start) => {
        const rig = await start({ A: step }, { entries: ['a/A', 'a/B', 'c/C'] });
        expectAnswer(await rig.call(), 'B', 'AB');
        expectAnswer(await rig.call(), 'B', 'B');
      }),
  ),

  "one key's rate limit leaves the same model usable on another": both(async (start) => {
    const rig = await start(
      { A: ({ url }) => (url.includes('/a/') ? hint(60) : answer()) },
      { entries: ['a/A', 'b/A', 'c/C'] },
    );
    expectAnswer(await rig.call(), 'A', 'AA');
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  "one tenant's bench is not another's": both(async (start) => {
    let tenant = 'first';
    const rig = await start({ A: [hint(60), answer()] }, { runtime: { scope: () => tenant } });
    await rig.call();
    expectAnswer(await rig.call(), 'B', 'B');
    tenant = 'second';
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'chains share what is known of a route': both(async (start) => {
    const chains = [
      { id: 'Auto', entries: ['a/A', 'b/B'] },
      { id: 'Other', entries: ['a/A', 'c/C'] },
    ];
    const rig = await start({ A: badKey() }, { config: { chains } });
    await rig.call();
    expectAnswer(await rig.call({ chain: 'Other' }), 'C', 'C');
  }),

  ...each({ 'an empty answer': empty(), 'a bad request': httpError(400) }, '%s benches nothing', (step) =>
    both(async (start) => {
      const rig = await start({ A: [step, answer()] }, halfOpen);
      await rig.call();
      expectAnswer(await rig.call(), 'A', 'A');
    }),
  ),

  'a failure benches even when it is no trigger': both(async (start) => {
    const rig = await start({ A: httpError(503) }, { config: { recovery: 'timer', triggerCodes: ['AUTH'] } });
    expect(await rig.call()).toMatchObject({ error: { status: 503 }, tried: 'A' });
    expectAnswer(await rig.call(), 'B', 'B');
  }),

  'five steps in a row do not each wait on a dead primary': both(async (start) => {
    const rig = await start({ A: stall() }, { config: { firstOutputTimeoutMs: 5000 } });
    for (let step = 0; step < 5; step++)
      expectAnswer(await rig.call({ tools: ['look'], afterToolResult: step > 0 }), 'B');
    expect(rig.mock.count('A')).toBeLessThanOrEqual(2);
  }),

  ...each(
    { 'half-open': halfOpen, 'hedgeAfterMs: off': { config: { hedgeAfterMs: 'off' } } },
    'under %s, one of fifty calls probes',
    (options) =>
      both(async (start) => {
        const rig = await start({ A: [badKey(), answer({ delayMs: 500 })] }, options);
        await rig.call();
        await rig.wait(rig.benchedMs('a/A') + 1);
        const texts = (await rig.together(50)).map(({ text }) => text).sort();
        expect(texts).toEqual(['Answer from A.', ...Array(49).fill('Answer from B.')]);
        for (const outcome of await rig.together(3)) expectAnswer(outcome, 'A');
      }),
  ),

  'an aborted probe frees its slot': both(async (start) => {
    const rig = await start({ A: [overloaded(), stall(), answer()] }, halfOpen);
    await rig.call();
    await rig.wait(60_001);
    expect((await rig.call({ signal: deadline(100) })).tried).toBe('A');
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'a probe that hangs loses its slot after 30 s': both(async (start) => {
    const rig = await start({ A: [overloaded(), stall(), answer()] }, halfOpen);
    await rig.call();
    await rig.wait(60_001);
    const hanging = rig.begin({ signal: deadline(40_000) });
    await rig.wait(29_000);
    expectAnswer(await rig.call(), 'B', 'B');
    await rig.wait(1001);
    expectAnswer(await rig.call(), 'A', 'A');
    await rig.settle(hanging);
  }),

  'fifty concurrent failures are one strike': both(async (start) => {
    const rig = await start({ A: overloaded({ delayMs: 100 }) }, halfOpen);
    await rig.together(50);
    expect([rig.mock.count('A'), rig.benchedMs('a/A')]).toEqual([50, 60_000]);
  }),

  'a success that began before a failure does not clear it': both(async (start) => {
    const rig = await start({ A: [answer({ delayMs: 3000 }), badKey(), answer()] });
    const slow = rig.begin();
    await rig.wait(1000);
    await rig.call();
    expectAnswer(await rig.settle(slow), 'A');
    expectAnswer(await rig.call(), 'B', 'B');
  }),

  'a shorter cooldown never cuts a longer one': both(async (start) => {
    const rig = await start({ A: [hint(120), hint(2)] }, { entries: ['a/A'] });
    await rig.call();
    await rig.call();
    expect([rig.mock.count('A'), rig.benchedMs('a/A')]).toEqual([2, 120_000]);
  }),
};
