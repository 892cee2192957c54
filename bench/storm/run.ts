import { seededRandom } from '../../test/support/random.ts';
import { load } from '../drill/contenders.ts';
import { simulate } from '../support/simulate.ts';
import { sum } from '../support/table.ts';
import { incident } from './incident.ts';
import { SCENARIOS } from './scenarios.ts';

const MINUTE_MS = 60_000;

/** Ten virtual minutes of one scenario. Every contender gets the same traffic and incident for the same seed. */
async function runScenario(contender, scenario, { rate, seed, timeline }, timeoutMs) {
  const random = seededRandom(seed * 100 + SCENARIOS.indexOf(scenario));
  const minutes = (least, most) => Math.round(MINUTE_MS * (least + (most - least) * random()));
  const { stepFor, judge } = incident(scenario, {
    startMs: scenario.startMs ?? minutes(1, 3),
    lengthMs: minutes(3, 5),
  });
  const { giveUpMs, plain, name: workload } = scenario.workload;
  const requests = scenario.workload.requests(rate, random);
  const options = { stepFor, giveUpMs, plain, stallLimitMs: timeoutMs };
  const { calls, leftOpen } = await simulate(contender, requests, options);
  const judged = requests.map(judge);
  const harmed = judged.filter(({ harm }) => harm);
  const count = (kind) => harmed.filter(({ harm }) => harm === kind).length;
  return {
    id: scenario.id,
    group: scenario.group,
    workload,
    timeoutMs,
    requests: requests.length,
    harmed: harmed.length,
    failed: count('failed'),
    late: count('late'),
    lesser: count('lesser'),
    lostMs: sum(judged, 'lostMs'),
    extraCalls: calls - requests.length,
    leftOpen,
    ...(timeline && { timeline: harmed }),
  };
}

/** A result for each scenario asked for. A peer gets one for each time-out, and fallchain is given none. */
export async function runStorm({ ours, streamsOnly, ...entry }, run) {
  const contender = await load(entry);
  const results = [];
  for (const scenario of SCENARIOS.filter(({ id }) => run.scenarios?.includes(id) ?? true)) {
    const { workload } = scenario;
    if (workload.plain && streamsOnly) continue;
    const timeoutsMs = (workload.name === 'chat' && run.chatTimeoutsMs) || workload.timeoutsMs;
    for (const timeoutMs of ours ? [undefined] : timeoutsMs) {
      results.push(await runScenario(contender, scenario, run, timeoutMs));
    }
  }
  return results;
}
