import { answer } from 'fallchain/testing';
import { seededRandom } from '../../test/support/random.ts';
import { arrivals, MODELS, RUN_MS, simulate } from '../support/simulate.ts';
import { scenarios } from './scenarios.ts';

const ANSWER_MS = 400;
/** Room for timers of no length, which a virtual clock may count as a millisecond. */
const SLACK_MS = 10;
const HEALTHY = answer({ chunks: 1, firstTokenMs: ANSWER_MS });

export function judge(scenario, request) {
  const ableAt = (at) => MODELS.map((_, rank) => !scenario.fault(rank, at, request));
  const [atStart, atEnd] = [ableAt(request.at), ableAt(request.endedAt)];
  // A model counts as able only if it stayed so while the request ran, which spares everyone the edges.
  const best = atStart.findIndex((able, rank) => able && atEnd[rank]);
  if (best < 0) return 'unservable';
  const served = MODELS.findIndex((model) => request.text === `Answer from ${model}.`);
  if (served < 0) return 'failed';
  const lostTime = request.endedAt - request.at > ANSWER_MS + SLACK_MS;
  if (lostTime && scenario.faultIsOutage !== false) return 'waited';
  return served > best ? 'lower' : 'fine';
}

/** Ten virtual minutes of each scenario. Every contender gets the same traffic for the same seed. */
export async function runDrill(contender, { rate, seed, aboutMs }) {
  const random = seededRandom(seed);
  const startMs = Math.round(60_000 * (1 + random()));
  const outageMs = Math.round(aboutMs * (0.8 + 0.4 * random()));
  const results = [];
  for (const [index, scenario] of scenarios({ startMs, outageMs }).entries()) {
    const draw = seededRandom(seed * 100 + index);
    const requests = arrivals(rate, draw).map((at) => ({ at, luck: MODELS.map(draw) }));
    const { calls } = await simulate(contender, requests, {
      stepFor: (rank, at, request) => scenario.fault(rank, at, request) || HEALTHY,
      stallLimitMs: scenario.stallLimitMs,
      giveUpMs: RUN_MS,
    });
    const outcomes = requests.map((request) => judge(scenario, request));
    const count = (...harms) => outcomes.filter((outcome) => harms.includes(outcome)).length;
    results.push({
      scenario: scenario.name,
      requests: requests.length,
      harmed: count('failed', 'waited', 'lower'),
      failed: count('failed'),
      extraCalls: calls - requests.length,
    });
  }
  return results;
}
