import { answer, bookkeepingOnly, stall } from 'fallchain/testing';
import { expect } from 'vitest';
import { both, each, expectAnswer, type Group, streamed, trail } from '../scenario.ts';

const SILENCES = {
  'no headers': stall('request'),
  'silence after the preamble': stall('preamble'),
  'endless bookkeeping': bookkeepingOnly({ everyMs: 700 }),
};

const firstOutput = { config: { firstOutputTimeoutMs: 5000 } };
const idle = { config: { idleTimeoutMs: 2000, resume: false } };

const primaryWith = (settings: object) => [{ provider: 'a', model: 'A', ...settings }, 'b/B'];

export const timeLimits: Group = {
  'both are off by default': both(async (start) => {
    const rig = await start(
      { A: answer({ firstTokenMs: 200_000, gapMs: 60_000 }) },
      { config: { hedgeAfterMs: 'off' } },
    );
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  ...each(SILENCES, 'the first-output limit ends %s', (step) =>
    both(async (start) => {
      const outcome = await (await start({ A: step }, firstOutput)).call();
      expectAnswer(outcome, 'B', 'AB');
      expect([trail(outcome), outcome.tookMs]).toEqual([['a/A TIMEOUT', 'b/B'], 5000]);
      expect(outcome.requests[0].hungUp).toBe(true);
    }),
  ),

  'an abandoned attempt has its socket closed': both(async (start) => {
    const rig = await start(
      { A: stall('preamble') },
      { entries: primaryWith({ firstOutputTimeoutMs: 300 }), sockets: true },
    );
    const outcome = await rig.call();
    expectAnswer(outcome, 'B', 'AB');
    await outcome.requests[0].closed;
    expect([outcome.requests[0].hungUp, rig.mock.openResponses]).toEqual([true, 0]);
  }),

  'each attempt gets the whole first-output limit': both(async (start) => {
    const rig = await start({ A: stall(), B: answer({ firstTokenMs: 4900 }) }, firstOutput);
    expectAnswer(await rig.call(), 'B', 'AB');
  }),

  'the first-output limit stops at the first output': streamed(async (start) => {
    expectAnswer(await (await start({ A: answer({ gapMs: 20_000 }) }, firstOutput)).call(), 'A', 'A');
  }),

  ...each({ 'opt out of': false, lengthen: 90_000 }, 'a route can %s the first-output limit', (limit) =>
    both(async (start) => {
      const entries = primaryWith({ firstOutputTimeoutMs: limit });
      const rig = await start({ A: answer({ firstTokenMs: 60_000 }) }, { ...firstOutput, entries });
      expectAnswer(await rig.call(), 'A', 'A');
    }),
  ),

  'when every route is silent, the caller gets a timeout': both(async (start) => {
    const rig = await start({ A: stall(), B: stall(), C: stall() }, firstOutput);
    expect(await rig.call()).toMatchObject({ error: { code: 'TIMEOUT' }, tried: 'ABC', tookMs: 15_000 });
    expect(rig.mock.openResponses).toBe(0);
  }),

  'the idle limit turns a stall after text into a failure': streamed(async (start) => {
    const outcome = await (await start({ A: stall('text') }, idle)).call();
    expect(outcome).toMatchObject({ error: { code: 'TIMEOUT' }, text: 'Answ', tried: 'A', tookMs: 2000 });
    expect(outcome.requests[0].hungUp).toBe(true);
  }),

  'the idle limit measures each gap, not the whole answer': streamed(async (start) => {
    expectAnswer(await (await start({ A: answer({ gapMs: 1900, chunks: 10 }) }, idle)).call(), 'A', 'A');
  }),

  'a slow reader does not trip the idle limit': streamed(async (start) => {
    const rig = await start({ A: answer({ gapMs: 100 }) }, idle);
    const onChunk = () => new Promise((resolve) => setTimeout(resolve, 5000));
    expectAnswer(await rig.call({ onChunk }), 'A', 'A');
  }),

  'a route can opt out of the idle limit': streamed(async (start) => {
    const rig = await start(
      { A: answer({ gapMs: 30_000 }) },
      { ...idle, entries: primaryWith({ idleTimeoutMs: false }) },
    );
    expectAnswer(await rig.call(), 'A', 'A');
  }),

  'a route can have an idle limit of its own': streamed(async (start) => {
    const rig = await start(
      { A: stall('text') },
      { entries: primaryWith({ idleTimeoutMs: 700 }), config: { resume: false } },
    );
    expect(await rig.call()).toMatchObject({ error: { code: 'TIMEOUT' }, tookMs: 700 });
  }),
};
