import { answer, cut, endEarly, malformed, overloaded, stall, streamError } from 'fallchain/testing';
import { expect } from 'vitest';
import { each, expectAnswer, type Group, streamed, trail } from '../scenario.ts';

const WORDS =
  'Rain fell on the hills all night, and by morning the river had taken the lower field, the footbridge, and a good part of the lane that runs down to the mill. Nobody was hurt.'.match(
    /\S+ ?/g,
  ) as string[];
const WHOLE = WORDS.join('');
const story = { text: WORDS };

const BREAKS = {
  'an error event': streamError,
  'a cut': cut,
  'an early end': endEarly,
  'a malformed chunk': malformed,
};

export const resuming: Group = {
  ...each(BREAKS, 'after %s, the next route finishes the answer', (fault) =>
    streamed(async (start) => {
      const rig = await start({ A: fault(4, story), B: answer(story) });
      const { text, error, tried, attempts } = await rig.call();
      expect([text, error?.message, tried]).toEqual([WHOLE, undefined, 'AB']);
      expect(attempts).toMatchObject([{ route: 'a/A' }, { route: 'b/B', resumed: true }]);
      expect(rig.switches).toMatchObject([{ from: 'a/A', to: 'b/B', resumed: true }]);
    }),
  ),

  'a break after reasoning alone starts the answer afresh': streamed(async (start) => {
    const outcome = await (await start({ A: cut(1, { reasoning: 'Hmm.', text: 'Never sent.' }) })).call();
    expectAnswer(outcome, 'B', 'AB');
    expect(outcome.requests[1].rawBody).not.toContain('<resume>');
  }),

  'a break inside a tool call is an error': streamed(async (start) => {
    const rig = await start({ A: cut(1, { toolCalls: [{ name: 'look' }] }) });
    expect(await rig.call({ tools: ['look'] })).toMatchObject({ error: expect.anything(), tried: 'A' });
  }),

  'a backup that does not make the seam is discarded for the next': streamed(async (start) => {
    const rig = await start({
      A: cut(4, story),
      B: answer({ ...story, onResume: 'skipQuote' }),
      C: answer(story),
    });
    const outcome = await rig.call();
    expect([outcome.text, trail(outcome)]).toEqual([WHOLE, ['a/A TRANSPORT', 'b/B INVALID_OUTPUT', 'c/C']]);
  }),

  'if no route passes, the first failure surfaces': streamed(async (start) => {
    const rig = await start({
      A: streamError(4, { ...story, error: overloaded({ message: 'The first.' }) }),
      B: answer({ ...story, onResume: 'repeatThenRefuse' }),
      C: overloaded({ message: 'The last.' }),
    });
    const { text, error, tried } = await rig.call();
    expect([text, tried]).toEqual([WORDS.slice(0, 4).join(''), 'ABC']);
    expect(error?.message).not.toMatch(/The last|cannot be used|did not go on/);
    expect(error).toBeDefined();
  }),

  'with no other route, the same one is asked once': streamed(async (start) => {
    const rig = await start(
      { A: [cut(4, story), answer(story), cut(4, story), overloaded()] },
      { entries: ['a/A'] },
    );
    expect(await rig.call()).toMatchObject({ text: WHOLE, tried: 'AA' });
    expect(await rig.call()).toMatchObject({ error: expect.anything(), tried: 'AA' });
  }),

  'a stall is overtaken with no time limit set': streamed(async (start) => {
    const rig = await start();
    await rig.warmUp({ A: stall(4, story), B: answer(story) }, 3);
    const { text, tookMs, requests } = await rig.call();
    expect([text, requests[0].hungUp]).toEqual([WHOLE, true]);
    expect(tookMs).toBeLessThan(6000);
  }),

  'a stalled stream that speaks again before the seam is made keeps the call': streamed(async (start) => {
    const rig = await start();
    await rig.warmUp({ A: answer({ gapMs: 8000, chunks: 2 }), B: stall('preamble') }, 3);
    expectAnswer(await rig.call(), 'A', 'AB');
    expect([rig.switches, rig.mock.openResponses]).toEqual([[], 0]);
  }),

  'a stall that no route can finish is left running': streamed(async (start) => {
    const rig = await start();
    await rig.warmUp({ A: answer({ gapMs: 20_000, chunks: 2 }), B: overloaded(), C: overloaded() }, 3);
    expectAnswer(await rig.call(), 'A', 'ABC');
  }),

  "the request to go on leaves out what is spent of the caller's limit": streamed(async (start) => {
    const { requests } = await (await start({ A: cut(6, story), B: answer(story) })).call({
      maxTokens: 2000,
    });
    expect(requests[1].rawBody).toMatch(/okens":1991\b/);
  }),

  'an abort while the answer is being finished ends the call': streamed(async (start) => {
    const rig = await start({ A: cut(4, story), B: stall() });
    const caller = new AbortController();
    setTimeout(() => caller.abort(), 1000);
    expect(await rig.call({ signal: caller.signal })).toMatchObject({
      error: expect.anything(),
      tried: 'AB',
    });
    expect(rig.mock.openResponses).toBe(0);
  }),
};
