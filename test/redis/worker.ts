/** One instance of a fleet, in a process of its own. `startWorker` calls these methods. */
import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore } from '../../integrations/redis/index.ts';
import { seededRandom } from '../support/random.ts';
import { createApp } from './app.ts';
import { CLIENTS } from './clients.ts';

const { providerUrl, redisUrl, library, policy } = JSON.parse(process.argv[2]);

const client = redisUrl && (await CLIENTS[library].open(redisUrl));
let store;
let app;

const methods = {
  async start({ prefix, shares = true } = {}) {
    await store?.close();
    store = shares ? redisStore(client, { prefix }) : undefined;
    app = createApp(providerUrl, { store, ...policy });
    await store?.ready;
  },
  moveClock(ms) {
    const before = Date.now;
    Date.now = () => before() + ms;
  },
  ask: () => app.ask(),
  flush: () => store.flush(),
  redisLog: () => app.redisLog(),
  remainingMs: () => app.fallbacks.status().map(({ until }) => until - Date.now()),
  /** The machine's monotonic clock, in milliseconds, once a bench shows here. */
  async awaitBench() {
    while (app.benched().length === 0) await sleep(1);
    return Number(process.hrtime.bigint()) / 1e6;
  },
  /** Poisson traffic that does not wait for answers. */
  async traffic({ perSecond, ms, seed }) {
    const random = seededRandom(seed);
    const gapMs = () => (-Math.log(1 - random()) * 1000) / perSecond;
    const outcomes = [];
    const begun = performance.now();
    for (let at = gapMs(); at < ms; at += gapMs()) {
      await sleep(Math.max(begun + at - performance.now(), 0));
      outcomes.push(app.ask().catch(() => 'lost'));
    }
    const models = await Promise.all(outcomes);
    return { sent: models.length, lost: models.filter((model) => model === 'lost').length };
  },
  async closeClient(how) {
    await CLIENTS[library][how](client);
  },
};

process.on('message', async ({ id, method, argument }) => {
  process.send({ id, result: await methods[method](argument) });
});
process.send('up');
