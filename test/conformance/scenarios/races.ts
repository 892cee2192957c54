import { answer, contentFilter, overloaded, stall } from 'fallchain/testing';
import { expect } from 'vitest';
import { deadline } from '../clock.ts';
import { answersFrom, both, each, expectAnswer, type Group, streamed, trail } from '../scenario.ts';

const after = (hedgeAfterMs: unknown, rest = {}) => ({ config: { hedgeAfterMs, ...rest } });

function abortByHand(ms: number): AbortSignal {
  const caller = new AbortController();
  setTimeout(() => caller.abort(), ms);
  return caller.signal;
}

export const races: Group = {
  'a backup that wins is a switch, and the loser is cancelled': both(async (start) => {
    const rig = await start({ A: stall() }, after(700));
    const outcome = await rig.call();
    expectAnswer(outcome, 'B', 'AB');
    expect(outcome.attempts).toMatchObject([{ code: 'TIMEOUT', cancelled: true }, { hedge: true }]);
    expect(rig.switches).toMatchObject([{ from: 'a/A', to: 'b/B', code: 'TIMEOUT' }]);
    expect([outcome.tookMs, outcome.requests[0].hungUp, rig.status()]).toEqual([700, true, []]);
  }),

  'a primary that wins is no switch, and nothing of the hedge is seen': both(async (start) => {
    const rig = await start({ A: answer({ firstTokenMs: 1000 }), B: stall('preamble') }, after(500));
    const outcome = await rig.call();
    expectAnswer(outcome, 'A', 'AB');
    expect(outcome.attempts[1]).toMatchObject({ hedge: true, cancelled: true });
    expect([rig.switches, rig.mock.openResponses]).toEqual([[], 0]);
  }),

  'a hedge that fails leaves the primary running': both(async (start) => {
    const scripts = { A: answer({ firstTokenMs: 5000 }), B: overloaded(), C: contentFilter() };
    expectAnswer(await (await start(scripts, after(500))).call(), 'A', 'ABC');
  }),

  'a filter from the earlier route ends the race': both(async (start) => {
    const rig = await start(
      { A: contentFilter({ delayMs: 1000 }), B: answer({ delayMs: 5000 }) },
      after(500),
    );
    const { text, tried, tookMs } = await rig.call();
    expect([text, tried, tookMs, rig.mock.openResponses]).toEqual(['', 'AB', 1000, 0]);
  }),

  'a third attempt starts only once both are out': streamed(async (start) => {
    const outcome = await (await start({ A: stall(), B: stall() }, after(500))).call();
    expectAnswer(outcome, 'C', 'ABC');
    expect([trail(outcome), outcome.tookMs]).toEqual([['a/A TIMEOUT', 'b/B TIMEOUT', 'c/C'], 30_500]);
  }),

  ...each(
    {
      'hedgeAfterMs is off': after('off'),
      'TIMEOUT is no trigger': after(500, { triggerCodes: ['SERVER'] }),
      'the entry has no time limit': {
        ...after(500),
        entries: [{ provider: 'a', model: 'A', firstOutputTimeoutMs: 'off' }, 'b/B'],
      },
    },
    'there is no race when %s',
    (options) =>
      both(async (start) => {
        expectAnswer(await (await start({ A: answer({ firstTokenMs: 40_000 }) }, options)).call(), 'A', 'A');
      }),
  ),

  ...each(
    { timer: 'timer', 'half-open': 'half-open' },
    'one lost race benches nothing under %s',
    (recovery) =>
      both(async (start) => {
        const rig = await start({ A: [stall(), answer()] }, after(500, { recovery }));
        await rig.call();
        expectAnswer(await rig.call(), 'A', 'A');
      }),
  ),

  'one stream alone gets 30 s with no history, and 10 s with one': streamed(async (start) => {
    const rig = await start({ A: stall() });
    expect((await rig.call()).tookMs).toBe(30_000);
    const warm = await start();
    await warm.warmUp({ A: [answer({ firstTokenMs: 9000 })] });
    expectAnswer(await warm.call(), 'A', 'A');
    await warm.warmUp({ A: stall() }, 1);
    const outcome = await warm.call();
    expectAnswer(outcome, 'B', 'AB');
    expect(outcome.tookMs).toBeLessThan(20_000);
  }),

  'a cancelled loser counts as having taken that long': streamed(async (start) => {
    const rig = await start();
    await rig.warmUp({ A: answer({ firstTokenMs: 15_000 }) });
    expectAnswer(await rig.call(), 'B', 'AB');
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  ...each(
    {
      'asks for reasoning': { effort: 'high' },
      'has a far larger prompt': { prompt: 'word '.repeat(40_000) },
    },
    'a request that %s gets minutes',
    (call) =>
      streamed(async (start) => {
        const rig = await start();
        await rig.warmUp({ A: answer({ firstTokenMs: 100_000 }) });
        expectAnswer(await rig.call(call), 'A', 'A');
      }),
  ),

  'a route whose usage shows that it reasons in silence gets minutes': streamed(async (start) => {
    const rig = await start({ A: answer({ usage: { input: 10, output: 900, reasoning: 880 } }) });
    await rig.together(10);
    rig.mock.script({ A: answer({ delayMs: 100_000 }) });
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'a plain call gets two minutes while the route answers others': {
    modes: ['plain'],
    async run(start) {
      const rig = await start({
        A: ({ rawBody }) => answer({ delayMs: rawBody.includes('Call 10') ? 110_000 : 50 }),
      });
      expect([answersFrom('A', await rig.traffic(16, 10_000)), rig.mock.count('B')]).toEqual([16, 0]);
    },
  },

  'several calls that wait are found out in seconds': both(async (start) => {
    const rig = await start();
    await rig.warmUp({ A: stall() });
    const outcomes = await rig.traffic(30, 500);
    expect(answersFrom('B', outcomes)).toBe(30);
    expect(Math.max(...outcomes.map(({ tookMs }) => tookMs))).toBeLessThan(6000);
    expect(outcomes.slice(15).map(({ tookMs }) => tookMs)).toEqual(Array(15).fill(0));
  }),

  ...each(
    { 'a deadline of 8 s': () => deadline(8000), 'hand after 4 s': () => abortByHand(4000) },
    'when callers give up by %s, the backup serves all but the first three',
    (signal) =>
      both(async (start) => {
        const rig = await start({ A: stall() });
        const outcomes = await rig.traffic(12, 10_000, () => ({ signal: signal() }));
        expect([answersFrom('B', outcomes.slice(0, 3)), answersFrom('B', outcomes.slice(3))]).toEqual([0, 9]);
      }),
  ),

  'a route that stalls after output until caller after caller gives up is benched': streamed(
    async (start) => {
      const rig = await start({ A: stall('text') });
      await rig.traffic(8, 5000, () => ({ signal: deadline(4000) }));
      expect(rig.status()).toMatchObject([{ route: 'a/A', code: 'TIMEOUT' }]);
    },
  ),

  'short deadlines say nothing': both(async (start) => {
    const rig = await start({ A: stall() });
    await rig.traffic(6, 3000, () => ({ signal: deadline(2000) }));
    expect([rig.mock.count('B'), rig.status()]).toEqual([0, []]);
  }),

  'where no race is allowed, deadlines that pass in silence bench the route': both(async (start) => {
    const rig = await start({ A: stall() }, after('off'));
    for (const _ of [1, 2]) expect((await rig.call({ signal: deadline(10_000) })).tried).toBe('A');
    expectAnswer(await rig.call({ signal: deadline(10_000) }), 'B', 'B');
  }),

  'when every route is slow, hedges keep to their budget': both(async (start) => {
    const slow = answer({ firstTokenMs: 20_000 });
    const rig = await start();
    await rig.warmUp({ A: slow, B: slow, C: slow });
    expect(answersFrom('A', await rig.traffic(100, 250))).toBe(100);
    expect(rig.mock.count('B') + rig.mock.count('C')).toBeLessThanOrEqual(25);
  }),

  'deadlineMs starts the backup in time to meet it': both(async (start) => {
    const outcome = await (await start({ A: stall() }, { config: { deadlineMs: 4000 } })).call();
    expectAnswer(outcome, 'B', 'AB');
    expect(outcome.tookMs).toBe(2000);
  }),

  'deadlineMs ends a call that no route answers': both(async (start) => {
    const rig = await start({ A: stall(), B: stall(), C: stall() }, { config: { deadlineMs: 4000 } });
    expect(await rig.call()).toMatchObject({ error: { code: 'TIMEOUT' }, tookMs: 4000 });
    expect(rig.mock.openResponses).toBe(0);
  }),
};
