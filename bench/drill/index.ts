import { availableParallelism } from 'node:os';
import { inChild } from '../support/in-child.ts';
import { printTable, rounded, sum } from '../support/table.ts';
import { CONTENDERS } from './contenders.ts';

const OUTAGES_MS = [180_000, 60_000, 300_000];
/** Light traffic is noisy and cheap, so it gets the most seeds. */
const RUNS_AT_RATE = { 0.1: 24, 1: 12, 20: 3 };

async function inParallel(jobs) {
  const queue = jobs.values();
  const work = async () => {
    for (const job of queue) await job();
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
}

async function scoresAt(rate, contenders, runs) {
  const scores = contenders.map((contender) => ({ ...contender, results: [] }));
  const job = (score, seed) => async () => {
    const run = { rate, seed, aboutMs: OUTAGES_MS[(seed - 1) % OUTAGES_MS.length] };
    const { host, make, setting } = score;
    const url = new URL('contenders.ts', import.meta.url);
    score.results.push(...(await inChild(url, 'runContender', { host, make, setting }, run)));
  };
  await inParallel(scores.flatMap((score) => Array.from({ length: runs }, (_, run) => job(score, run + 1))));
  return scores.map((score) => ({ ...score, harmed: sum(score.results, 'harmed') }));
}

function printScores(rate, runs, scores) {
  const leastHarmed = (peers) => Math.min(...peers.map((peer) => peer.harmed));
  const [usual, swept] = [scores.filter((s) => s.usual), scores.filter((s) => !s.ours)].map(leastHarmed);
  const requests = Math.round(sum(scores[0].results, 'requests') / runs);
  printTable(
    `Drill at ${rate} a second: mean of ${runs} runs of about ${requests} requests`,
    scores.map(({ name, ours, harmed, results }) => ({
      Contender: name,
      Harmed: rounded(harmed / runs),
      'Of which failed': rounded(sum(results, 'failed') / runs),
      'Against the best usual peer': ours ? `${rounded(usual / harmed)}x` : '',
      'Against the best swept peer': ours ? `${rounded(swept / harmed)}x` : '',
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

export async function drill({ hosts, rates, runs: givenRuns }) {
  const contenders = CONTENDERS.filter(({ host }) => hosts.includes(host));
  for (const rate of rates) {
    const runs = givenRuns ?? RUNS_AT_RATE[rate] ?? OUTAGES_MS.length;
    const scores = await scoresAt(rate, contenders, runs);
    printScores(rate, runs, scores);
    printScenarios(rate, runs, scores);
  }
}
