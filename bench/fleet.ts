import { setTimeout as sleep } from 'node:timers/promises';
import { answer, badKey, overloaded, startMockProvider } from '../integrations/testing/index.ts';
import { startRedis } from '../test/redis/server.ts';
import { startWorker } from '../test/redis/workers.ts';
import { median, printTable, rounded, sum } from './support/table.ts';

const PROCESSES = 8;
const PROPAGATION_ROUNDS = 20;
/** Long enough for new stores to subscribe. */
const SETTLE_MS = 200;

async function restart(workers, options) {
  await Promise.all(workers.map((worker) => worker.call('start', options)));
  await sleep(SETTLE_MS);
}

/** Every request that reaches the dead primary is wasted. */
async function outage({ workers, mock, load }, options, midway) {
  await restart(workers, options);
  mock.clear();
  mock.script({ primary: overloaded({ delayMs: 20 }) });
  const [results] = await Promise.all([
    Promise.all(workers.map((worker, seed) => worker.call('traffic', { ...load, seed }))),
    midway && sleep(load.ms / 2).then(midway),
  ]);
  return { requests: sum(results, 'sent'), wasted: mock.count('primary'), lost: sum(results, 'lost') };
}

/** From the provider's refusal of one process to the bench showing in the last of the others. */
async function propagation({ workers, mock }) {
  const times = [];
  for (let round = 0; round < PROPAGATION_ROUNDS; round++) {
    await restart(workers, { prefix: `round-${round}` });
    let refusedAt;
    mock.script({
      primary: () => {
        refusedAt = Number(process.hrtime.bigint()) / 1e6;
        return badKey();
      },
    });
    const seen = Promise.all(workers.map((worker) => worker.call('awaitBench')));
    await workers[round % workers.length].call('ask');
    times.push(Math.max(...(await seen)) - refusedAt);
  }
  return { median: Math.round(median(times)), worst: Math.round(Math.max(...times)) };
}

/** Eight processes on default settings, half on each client, and a primary that answers 503. */
async function fleetOutage(seconds, perSecond) {
  const redis = await startRedis();
  const mock = await startMockProvider({ primary: answer() }, { record: false });
  const workers = [];
  try {
    for (let index = 0; index < PROCESSES; index++) {
      const library = index % 2 ? 'ioredis' : 'redis';
      workers.push(await startWorker({ providerUrl: mock.url, redisUrl: redis.url, library }));
    }
    const rig = { workers, mock, load: { perSecond, ms: seconds * 1000 } };
    // An outage meets processes that are already serving.
    await restart(workers, { shares: false });
    await Promise.all(workers.map((worker, seed) => worker.call('traffic', { perSecond, ms: 1_000, seed })));

    const alone = await outage(rig, { shares: false });
    const shared = await outage(rig, { prefix: 'shared' });
    const propagationMs = await propagation(rig);
    const killed = await outage(rig, { prefix: 'killed' }, () => redis.kill());
    return {
      'Outage, s': seconds,
      Requests: shared.requests,
      'Wasted, no store': alone.wasted,
      'Wasted, with the store': shared.wasted,
      Saving: `${rounded(alone.wasted / shared.wasted)}x`,
      'News reaches all, ms: median, worst': `${propagationMs.median}, ${propagationMs.worst}`,
      'Lost when Redis is killed': `${killed.lost} of ${killed.requests.toLocaleString('en-US')}`,
    };
  } finally {
    await Promise.all([...workers.map((worker) => worker.kill()), mock.close(), redis.kill()]);
  }
}

export async function fleet() {
  const rows = [];
  for (const seconds of [20, 60]) rows.push(await fleetOutage(seconds, 10));
  printTable(`Fleet: ${PROCESSES} processes at 10 requests a second each`, rows);
}
