import { printTable, rounded, sum } from '../support/table.ts';
import { atBestSetting, byHarm, CONTENDERS, resultsByName } from './contenders.ts';
import { GROUPS, SCENARIOS } from './scenarios.ts';

const WHOLE = 'Whole storm';
/** Light traffic is noisy and cheap, so it gets the most seeds. */
const RUNS_AT_RATE = { 0.1: 10, 1: 3, 20: 1 };

/** A peer is tuned anew for each total, so that each comparison is with its best. */
const totalOf = (results, total) =>
  atBestSetting(results.filter(({ group }) => total === WHOLE || group === total));

function figures(results, runs) {
  const mean = (key) => rounded(sum(results, key) / runs);
  return {
    Requests: mean('requests'),
    Harmed: mean('harmed'),
    Failed: mean('failed'),
    Late: mean('late'),
    Lesser: mean('lesser'),
    'Seconds lost': Math.round(mean('lostMs') / 1000),
    'Extra calls': mean('extraCalls'),
    'Extra, %': rounded((100 * sum(results, 'extraCalls')) / sum(results, 'requests')),
    ...(sum(results, 'leftOpen') > 0 && { 'Left open': mean('leftOpen') }),
  };
}

function printScenarios(title, results, runs) {
  const best = atBestSetting(results);
  const rows = SCENARIOS.flatMap(({ id }) => {
    const own = best.filter((result) => result.id === id);
    return own.length ? [{ Scenario: id, ...figures(own, runs), Setting: own[0].setting }] : [];
  });
  printTable(title, rows);
}

function printTotals(title, everyone, runs) {
  const rows = [...GROUPS, WHOLE].flatMap((Total) => {
    const scores = everyone.map((results) => totalOf(results, Total)).filter((results) => results.length);
    const [bestPeer] = scores.filter(([{ ours }]) => !ours).toSorted(byHarm);
    return scores.map((results) => {
      const [{ name, ours }] = results;
      const times = ours && bestPeer && sum(bestPeer, 'harmed') / sum(results, 'harmed');
      const comparison = Number.isFinite(times) && { 'Times fewer than the best peer': rounded(times) };
      return { Total, Contender: name, ...figures(results, runs), ...comparison };
    });
  });
  printTable(title, rows);
}

export async function storm({ chosen, seedsFor, rates, scenarios, chatTimeouts }) {
  const chatTimeoutsMs = chatTimeouts?.map((seconds) => seconds * 1000);
  for (const rate of rates) {
    const seeds = seedsFor(RUNS_AT_RATE[rate]);
    const byName = await resultsByName(CONTENDERS.filter(chosen), seeds, { rate, scenarios, chatTimeoutsMs });
    const heading = `Storm at ${rate} a second, mean of seeds ${seeds.join(', ')}`;
    for (const [name, results] of byName) printScenarios(`${heading}: ${name}`, results, seeds.length);
    printTotals(`${heading}: totals`, [...byName.values()], seeds.length);
  }
}
