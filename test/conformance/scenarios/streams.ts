import { answer, bookkeepingOnly, cut, endEarly, malformed, rateLimit, streamError } from 'fallchain/testing';
import { expect } from 'vitest';
import { both, each, expectAnswer, type Group, streamed, trail } from '../scenario.ts';

const BEFORE_OUTPUT = {
  'an error straight after the preamble': [streamError('preamble'), 'SERVER'],
  'an error some time after the preamble': [
    streamError('preamble', { error: rateLimit(), pauseMs: 500 }),
    'RATE_LIMIT',
  ],
  'a cut after the preamble': [cut('preamble'), 'TRANSPORT'],
  'a stream with no events': [endEarly('headers'), 'TRANSPORT'],
  'a stream of only bookkeeping': [bookkeepingOnly({ count: 3 }), 'TRANSPORT'],
} as const;

const AFTER_OUTPUT = {
  'an error event': streamError('text'),
  'a cut': cut('text'),
  'an early end': endEarly('text'),
  'a malformed chunk': malformed('text'),
};

const OTHER_OUTPUT = {
  reasoning: { reasoning: 'Hmm.' },
  'the start of a tool call': { toolCalls: [{ name: 'look' }] },
};

const noResume = { config: { resume: false } };
const complete = { config: { commit: 'complete' } };

export const streams: Group = {
  ...each(BEFORE_OUTPUT, '%s is hidden from the caller', ([step, code]) =>
    streamed(async (start) => {
      const rig = await start(
        { PRIMARY: step },
        {
          config: {
            chains: [
              { id: 'Auto', entries: ['a/PRIMARY', 'b/B'] },
              { id: 'Direct', entries: ['b/B'] },
            ],
          },
        },
      );
      const outcome = await rig.call();
      expectAnswer(outcome, 'B');
      expect(trail(outcome)).toEqual([`a/PRIMARY ${code}`, 'b/B']);
      const kinds = ({ chunks }) => chunks.map(({ kind }) => kind);
      expect(kinds(outcome)).toEqual(kinds(await rig.call({ chain: 'Direct' })));
      // The mock numbers its responses, so the failed one's ids end in this.
      expect(JSON.stringify(outcome.chunks)).not.toContain('mock1');
    }),
  ),

  ...each(AFTER_OUTPUT, 'with resume off, %s after text is a failure, and counts against the route', (step) =>
    streamed(async (start) => {
      const rig = await start({ A: step }, { config: { recovery: 'timer', resume: false } });
      const outcome = await rig.call();
      expect(outcome).toMatchObject({
        error: expect.anything(),
        tried: 'A',
        text: expect.stringMatching(/^Answ/),
      });
      expect(rig.switches).toEqual([]);
      expectAnswer(await rig.call(), 'B', 'B');
    }),
  ),

  ...each(OTHER_OUTPUT, '%s commits too', (content) =>
    streamed(async (start) => {
      const outcome = await (await start({ A: cut(1, content) }, noResume)).call({ tools: ['look'] });
      expect(outcome).toMatchObject({ error: expect.anything(), tried: 'A' });
    }),
  ),

  'with resume off, a socket that is cut after text is a failure': streamed(async (start) => {
    const rig = await start({ A: cut('text', { pauseMs: 200 }) }, { ...noResume, sockets: true });
    expect(await rig.call()).toMatchObject({ error: expect.anything(), tried: 'A', text: 'Answ' });
  }),

  'a socket that is cut before output switches': both(async (start) => {
    const outcome = await (await start({ A: cut('preamble') }, { sockets: true })).call();
    expectAnswer(outcome, 'B', 'AB');
    expect(trail(outcome)).toEqual(['a/A TRANSPORT', 'b/B']);
  }),

  'an answer that ran into the output limit is whole': both(async (start) => {
    expectAnswer(await (await start({ A: answer({ truncated: true }) })).call(), 'A', 'A');
  }),

  'an entry can waive the finish marker': streamed(async (start) => {
    const entries = [{ provider: 'a', model: 'A', requireFinish: false }, 'b/B'];
    expectAnswer(await (await start({ A: endEarly(3) }, { entries })).call(), 'A', 'A');
  }),

  'text reaches the caller as it is made': streamed(async (start) => {
    const rig = await start({ A: answer({ gapMs: 1000 }) });
    const [begun, times] = [Date.now(), []];
    await rig.call({ onChunk: ({ kind }) => kind === 'text' && times.push(Date.now() - begun) });
    expect(times).toEqual([0, 1000, 2000]);
  }),

  ...each(AFTER_OUTPUT, 'under commit: complete, %s after text switches', (step) =>
    streamed(async (start) => {
      expectAnswer(await (await start({ A: step }, complete)).call(), 'B', 'AB');
    }),
  ),

  'under commit: complete, a tool call of a cut answer never arrives': streamed(async (start) => {
    const rig = await start({ A: cut(9, { toolCalls: [{ name: 'look' }] }) }, complete);
    const outcome = await rig.call({ tools: ['look'] });
    expectAnswer(outcome, 'B', 'AB');
    expect(outcome.toolCalls).toEqual([]);
  }),

  'under commit: complete, nothing partial arrives when every route is cut': streamed(async (start) => {
    const rig = await start({ A: cut(), B: cut(), C: cut() }, complete);
    expect(await rig.call()).toMatchObject({ error: expect.anything(), text: '', tried: 'ABC' });
  }),
};
