import { answer, stall } from 'fallchain/testing';
import { describe, expect, it } from 'vitest';
import { judge as judgeDrill } from '../../bench/drill/run.ts';
import { atBestSetting } from '../../bench/storm/contenders.ts';
import { incident, WHOLE_TEXTS } from '../../bench/storm/incident.ts';
import { runStorm } from '../../bench/storm/run.ts';
import { SCENARIOS } from '../../bench/storm/scenarios.ts';
import { simulate } from '../../bench/support/simulate.ts';

describe("the storm's judge", () => {
  const [first, second, third] = WHOLE_TEXTS;
  const [hit, spared] = [0.1, 0.9];

  // The first model would end after 3 s, and the second after 2.5 s.
  it.each([
    ['hang', hit, second, 5500, undefined],
    ['hang', hit, second, 5501, 'late'],
    ['hang', hit, third, 2500, 'lesser'],
    ['delay', hit, first, 28_000, 'late'],
    ['cut', hit, first, 4000, undefined],
    ['cut', hit, first.slice(0, -1), 2000, 'failed'],
    ['cut', hit, first.slice(0, 20) + second, 4000, 'failed'],
    ['cut', spared, second, 2500, 'lesser'],
    ['stall', hit, first, 12_500, undefined],
    ['stall', hit, first, 12_501, 'late'],
    ['stall', spared, first, 6001, 'late'],
    ['all-slow', hit, first, 43_000, undefined],
    ['all-slow', hit, second, 42_500, 'lesser'],
    ['calm-chat', hit, second, 2500, 'lesser'],
  ])('%#: in %s', (id, luck, text, endedAt, harm) => {
    const { judge } = incident(
      SCENARIOS.find((scenario) => scenario.id === id),
      { startMs: 0, lengthMs: 180_000 },
    );
    const request = { at: 0, firstMs: [1000, 500, 500], writingMs: 2000, luck: [luck], text, endedAt };
    expect(judge(request).harm).toBe(harm);
  });

  it('gives a peer one setting for each workload, and not for each incident', () => {
    const results = [
      { workload: 'chat', setting: 'short', harmed: 0 },
      { workload: 'chat', setting: 'short', harmed: 9 },
      { workload: 'chat', setting: 'long', harmed: 4 },
      { workload: 'chat', setting: 'long', harmed: 3 },
      { workload: 'reasoning', setting: 'short', harmed: 1 },
    ];
    expect(atBestSetting(results).map(({ harmed }) => harmed)).toEqual([4, 3, 1]);
  });
});

it('counts only time that a caller lost in the drill', () => {
  const primaryDown = { fault: (rank) => rank === 0 };
  const outcome = (endedAt) => judgeDrill(primaryDown, { at: 0, endedAt, text: 'Answer from second.' });
  expect([outcome(400), outcome(480)]).toEqual(['fine', 'waited']);
});

it('runs the clock on for what outlives the last call, and reports what stays open', async () => {
  const contender = ({ url }) => ({
    async ask(input) {
      const body = JSON.stringify({ model: 'first', input });
      setTimeout(() => fetch(`${url}/responses`, { method: 'POST', body }), 60_000);
      return String(performance.now());
    },
  });
  const run = (step, requests = [{ at: 5000 }]) =>
    simulate(contender, requests, { stepFor: () => step, giveUpMs: 1000 });
  const requests = [{ at: 5000 }];
  expect(await run(answer({ delayMs: 1000 }), requests)).toEqual({ calls: 1, leftOpen: 0 });
  expect(requests[0].text).toBe('5000');
  expect(await run(stall())).toEqual({ calls: 1, leftOpen: 1 });
});

it('finds no harm or lost time in a calm run of a peer, and a hang costs it its time-out', async () => {
  const peer = { host: 'langchain', make: 'builtIn' };
  const run = {
    rate: 0.05,
    seed: 1,
    scenarios: ['hang', 'calm-chat', 'calm-plain'],
    chatTimeoutsMs: [10_000],
  };
  const [hang, ...calm] = await runStorm(peer, run);
  expect(calm).toMatchObject(Array(2).fill({ harmed: 0, lostMs: 0, extraCalls: 0 }));
  expect(hang.late).toBeGreaterThan(0);
  expect(hang).toMatchObject({ harmed: hang.late, extraCalls: hang.late, lostMs: hang.late * 10_000 });
});
