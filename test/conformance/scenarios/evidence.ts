import { answer, badKey, httpError } from 'fallchain/testing';
import { expect, vi } from 'vitest';
import { seededRandom } from '../../support/random.ts';
import { answersFrom, both, each, expectAnswer, type Group } from '../scenario.ts';

const FIREWALL = httpError(403, {
  body: '<html><title>Access denied</title></html>',
  headers: { 'content-type': 'text/html' },
});

const ODD_REFUSALS = {
  "a firewall's page": FIREWALL,
  'a file type that the model lacks': httpError(400, {
    message: 'PDF input is not supported for this model.',
  }),
  "an image URL's 401": httpError(400, { message: 'Fetching the image failed: 401 Unauthorized' }),
  'an echoed file name': httpError(400, { message: 'Cannot read overdue-invoices.xlsx, try again in 59m' }),
};

export const evidence: Group = {
  ...each(ODD_REFUSALS, 'one prompt that meets %s, however often, benches nothing', (step) =>
    both(async (start) => {
      const rig = await start({ A: ({ rawBody }) => (rawBody.includes('Odd') ? step : answer()) });
      for (const _ of [1, 2, 3]) await rig.call({ prompt: 'Odd' });
      expectAnswer(await rig.call(), 'A', 'A');
    }),
  ),

  'a refusal that a different request meets too benches the route': both(async (start) => {
    const rig = await start({ A: FIREWALL });
    for (const prompt of ['One', 'Two']) expectAnswer(await rig.call({ prompt }), 'B', 'AB');
    expectAnswer(await rig.call(), 'B', 'B');
  }),

  ...each(
    {
      '2 long calls in 100, late': { share: 0.02, failsAfterMs: 14_000, mostDiverted: 0 },
      'a third of long calls, fast': { share: 1 / 3, failsAfterMs: 50, mostDiverted: 20 },
    },
    'a route that fails %s keeps the rest',
    ({ share, failsAfterMs, mostDiverted }) =>
      both(async (start) => {
        const random = seededRandom(5);
        const long = answer({ gapMs: 7500, delayMs: 200 });
        let failures = 0;
        const fail = () => {
          failures++;
          return httpError(500, { delayMs: failsAfterMs });
        };
        const rig = await start({ A: () => (random() < share ? fail() : long) });
        const outcomes = await rig.traffic(300, 100);
        expect(answersFrom('A', outcomes) + answersFrom('B', outcomes)).toBe(300);
        expect(answersFrom('B', outcomes) - failures).toBeLessThanOrEqual(mostDiverted);
      }),
  ),

  'setting the clock back an hour stretches no bench': both(async (start) => {
    const rig = await start({ A: [badKey(), answer()] }, { config: { cooldownMs: 6000 } });
    await rig.call();
    vi.setSystemTime(Date.now() - 3_600_000);
    await rig.wait(5000);
    expect(rig.benchedMs('a/A')).toBe(1000);
    await rig.wait(1001);
    expectAnswer(await rig.call(), 'A', 'A');
  }),
};
