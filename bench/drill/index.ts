import { inChild } from '../support/in-child.ts';
import { mapInParallel } from '../support/parallel.ts';
import { printTable, rounded, sum } from '../support/table.ts';
import { CONTENDERS } from './contenders.ts';

const OUTAGES_MS = [180_000, 60_000, 300_000];
/** Light traffic is noisy and cheap, so it gets the most seeds. */
const RUNS_AT_RATE = { 0.1: 24, 1: 12, 20: 3 };

async function scoresAt(rate, contenders, seeds) {
  const scores = contenders.map((contender) => ({ ...contender, results: [] }));
  const jobs = scores.flatMap((score) => seeds.map((seed) => ({ score, seed })));
  await mapInParallel(jobs, async ({ score, seed }) => {
    const run = { rate, seed, aboutMs: OUTAGES_MS[(seed - 1) % OUTAGES_MS.length] };
    const { host, make, setting } = score;
    const url = new URL('contenders.ts', import.meta.url);
    score.results.push(...(await inChild(url, 'runContender', { host, make, setting }, run)));
  });
  return scores.map((score) => ({ ...score, harmed: sum(score.results, 'harmed') }));
}

function printScores(rate, runs, scores) {
  const leastHarmed = (peers) => Math.min(...peers.map((peer) => peer.harmed));
  const peers = scores.filter((score) => !score.ours);
  const [usual, swept] = [peers.filter((peer) => peer.usual), peers].map(leastHarmed);
  const requests = Math.round(sum(scores[0].results, 'requests') / runs);
  printTable(
    `Drill at ${rate} a second: mean of ${runs} runs of about ${requests} requests`,
    scores.map(({ name, ours, harmed, results }) => ({
      Contender: name,
      Harmed: rounded(harmed / runs),
      'Of which failed': rounded(sum(results, 'failed') / runs),
      'Extra calls': rounded(sum(results, 'extraCalls') / runs),
      ...(ours &&
        peers.length > 0 && {
          'Against the best usual peer': `${rounded(usual / harmed)}x`,
          'Against the best swept peer': `${rounded(swept / harmed)}x`,
        }),
    })),
  );
}

function printScenarios(rate, runs, scores) {
  const harmedIn = (scenario, { name, results }) => {
    const own = results.filter((result) => result.scenario === scenario);
    return [name, rounded(sum(own, 'harmed') / runs)];
  };
  const scenarios = [...new Set(scores[0].results.map((result) => result.scenario))];
  const bestPeer = scores.filter((score) => !score.ours).toSorted((a, b) => a.harmed - b.harmed)[0];
  const shown = [scores.find((score) => score.ours), bestPeer].filter(Boolean);
  printTable(
    `Harmed by scenario at ${rate} a second`,
    scenarios.map((Scenario) => ({
      Scenario,
      ...Object.fromEntries(shown.map((score) => harmedIn(Scenario, score))),
    })),
  );
}

export async function drill({ chosen, seedsFor, rates }) {
  for (const rate of rates) {
    const seeds = seedsFor(RUNS_AT_RATE[rate]);
    const scores = await scoresAt(rate, CONTENDERS.filter(chosen), seeds);
    printScores(rate, seeds.length, scores);
    printScenarios(rate, seeds.length, scores);
  }
}
