import { answer, httpError, overloaded } from 'fallchain/testing';
import { expect } from 'vitest';
import { both, expectAnswer, type Group, trail } from '../scenario.ts';

const accepting = (accept: (answer: { text: string; route: string }) => unknown) => ({
  runtime: { accept },
  config: { commit: 'complete' },
});

const roomFor = (tokens: number) =>
  httpError(402, { message: `This needs more credits, or fewer max_tokens. You can only afford ${tokens}.` });

export const badAnswers: Group = {
  'an answer that accept refuses switches, and benches nothing': both(async (start) => {
    const rig = await start(
      {},
      accepting(({ route }) => route !== 'a/A'),
    );
    for (const _ of [1, 2, 3]) {
      const outcome = await rig.call();
      expectAnswer(outcome, 'B', 'AB');
      expect(trail(outcome)).toEqual(['a/A INVALID_OUTPUT', 'b/B']);
    }
  }),

  'if accept refuses every answer, even by throwing, the caller gets the first': both(async (start) => {
    const rig = await start(
      { C: overloaded() },
      accepting(({ text }) => JSON.parse(text)),
    );
    expectAnswer(await rig.call(), 'A', 'ABC');
  }),

  'a repair that leaves room for only a stub comes after the other routes': both(async (start) => {
    const rig = await start({
      A: [roomFor(17), roomFor(17), answer()],
      B: [answer(), overloaded()],
      C: overloaded(),
    });
    expectAnswer(await rig.call({ maxTokens: 500 }), 'B', 'AB');
    const last = await rig.call({ maxTokens: 500 });
    expectAnswer(last, 'A', 'ABCA');
    expect(last.requests[3].rawBody).toMatch(/okens":17\b/);
  }),

  'classify gives the code of an error that only the user can read': both(async (start) => {
    const classify = (_error: unknown, route: string) => (route === 'a/A' ? 'QUOTA' : undefined);
    const rig = await start({ A: httpError(400), B: overloaded() }, { runtime: { classify } });
    expect(trail(await rig.call())).toEqual(['a/A QUOTA', 'b/B SERVER', 'c/C']);
    expect(rig.status()).toMatchObject([{ route: 'a/A', code: 'QUOTA' }]);
  }),
};
