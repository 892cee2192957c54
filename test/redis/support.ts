import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore } from 'fallchain/redis';
import { startMockProvider } from 'fallchain/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createApp } from './app.ts';
import { CLIENTS } from './clients.ts';
import { hasServer, SERVER_BINARY, startRedis } from './server.ts';
import { startWorker } from './workers.ts';

/** Runs the tests once for each client, or says why it cannot. */
export function describeEachClient(title, body) {
  if (hasServer()) return describe.each(Object.keys(CLIENTS))(`${title}, with %s`, body);
  const reason = `${SERVER_BINARY} is not installed`;
  if (process.env.FALLCHAIN_REQUIRE_REDIS === '1') return test(title, () => expect.fail(reason));
  process.stderr.write(`Skipping "${title}": ${reason}.\n`);
  test.skip(`${title} (${reason})`, () => {});
}

export const eventually = (read) => expect.poll(read, { timeout: 15_000, interval: 10 });

export const benchOf = (routeId, more = {}) => ({
  scope: '',
  routeId,
  route: `p/${routeId}`,
  code: 'SERVER',
  strikes: 1,
  failedAt: Date.now(),
  until: Date.now() + 60_000,
  afterOutput: false,
  ...more,
});

/** One call after another, until `stop` or the end of the test. `models` has who answered each. */
export function keepAsking(app, gapMs) {
  const models = [];
  let isStopped = false;
  async function run() {
    for (; !isStopped; await sleep(gapMs)) models.push(await app.ask().catch(String));
    return models;
  }
  const done = run();
  function stop() {
    isStopped = true;
    return done;
  }
  onTestFinished(stop);
  return { models, stop };
}

/** A Redis and a provider for one test. Whatever it starts ends with the test. */
export async function startFleet(library, scripts = {}, serverFlags = []) {
  const redis = await startRedis(serverFlags);
  onTestFinished(() => redis.kill());
  const mock = await startMockProvider(scripts);
  onTestFinished(() => mock.close());

  async function connect(options, url = redis.url, name = library) {
    const client = await CLIENTS[name].open(url, options);
    onTestFinished(() => CLIENTS[name].destroy(client));
    return client;
  }
  const admin = await connect({}, redis.url, 'ioredis');
  admin.on('error', () => {});
  const appOn = (store, options) => ({ store, ...createApp(mock.url, { store, ...options }) });

  return {
    redis,
    mock,
    admin,
    connect,
    appOn,
    /** An instance in this process, with a connection of its own. */
    async join({ prefix, client, url, ...options } = {}) {
      const store = (options.release?.redisStore ?? redisStore)(await connect(client, url), { prefix });
      const app = appOn(store, options);
      await store.ready;
      return app;
    },
    async spawn(settings) {
      const worker = await startWorker({ providerUrl: mock.url, redisUrl: redis.url, library, ...settings });
      onTestFinished(() => worker.kill());
      await worker.call('start');
      return worker;
    },
    listeners: async () => (await admin.pubsub('NUMSUB', 'fallchain:{v1}:news'))[1],
    stored: async () =>
      Object.values(await admin.hgetall('fallchain:{v1}:records')).map((text) => JSON.parse(text)),
  };
}
