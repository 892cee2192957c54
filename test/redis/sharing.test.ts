import { redisStore } from 'fallchain/redis';
import { answer, badKey, httpError, rateLimit } from 'fallchain/testing';
import * as fc from 'fast-check';
import { createClient, createClientPool } from 'redis';
import { expect, test, vi } from 'vitest';
import { benchOf, describeEachClient, eventually, startFleet } from './support.ts';

describeEachClient('sharing health', (library) => {
  test('a bench reaches a running instance, which then spares the route', async () => {
    const { join, mock } = await startFleet(library, { primary: rateLimit({ retryAfterMs: 60_000 }) });
    const [a, b] = [await join(), await join()];
    expect(await a.ask()).toBe('backup');
    await eventually(() => b.fallbacks.status()).toMatchObject([{ route: 'p/primary', code: 'RATE_LIMIT' }]);
    expect(await b.ask()).toBe('backup');
    expect(mock.count('primary')).toBe(1);
  });

  test("a new instance's first request waits for the fleet's health", async ({ onTestFinished }) => {
    const { join, connect, appOn, mock } = await startFleet(library, { primary: badKey() });
    const a = await join();
    await a.ask();
    expect(await a.store.flush()).toBe(true);
    const client = await connect();
    await client.ping();
    // The wait has a limit, which a loaded test machine could reach.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const asked = appOn(redisStore(client)).ask();
    vi.useRealTimers();
    expect(await asked).toBe('backup');
    expect(mock.count('primary')).toBe(1);
  });

  test('warm, healthy requests send nothing to Redis', async () => {
    const { join, admin, listeners } = await startFleet(library);
    const a = await join();
    const scriptRuns = async () =>
      [...(await admin.info('commandstats')).matchAll(/cmdstat_eval(?:sha)?:calls=(\d+)/g)].reduce(
        (sum, [, calls]) => sum + Number(calls),
        0,
      );
    await eventually(listeners).toBe(1);
    // The first read, its repeat with the script's text, and the read that follows subscribing.
    await eventually(scriptRuns).toBe(3);
    for (let request = 0; request < 30; request++) expect(await a.ask()).toBe('primary');
    expect(await scriptRuns()).toBe(3);
  });

  test('blips on two instances add up to a bench', async () => {
    const { join } = await startFleet(library, { primary: httpError(503) });
    const [a, b] = [await join(), await join()];
    await a.ask();
    expect(a.benched()).toEqual([]);
    await eventually(() => [...b.store.records()]).toHaveLength(1);
    await b.ask();
    await eventually(() => a.fallbacks.status()).toMatchObject([{ strikes: 2 }]);
  });

  test('blips at the same moment do not hide the next failure from the instance that came second', async () => {
    const { join } = await startFleet(library);
    const stores = [(await join()).store, (await join()).store];
    const records = stores.map(() => benchOf('x', { until: 0 }));
    for (const [index, store] of stores.entries()) store.set(records[index]);
    await Promise.all(stores.map((store) => store.flush()));
    // An attempt tells that nothing has happened since it began by finding the same object.
    for (const [index, store] of stores.entries()) expect(store.get('', 'x')).toBe(records[index]);
  });

  test('a recovery reaches the others', async () => {
    const { join } = await startFleet(library, { primary: [httpError(503), answer()] });
    const [a, b] = [await join(), await join()];
    await a.ask();
    await eventually(() => [...b.store.records()]).toHaveLength(1);
    expect(await b.ask()).toBe('primary');
    await eventually(() => [...a.store.records()]).toEqual([]);
  });

  test('tenants stay apart, and one can be listed and reset from any instance', async () => {
    const { join } = await startFleet(library, { primary: [badKey(), answer()] });
    const [acme, other, operator] = [
      await join({ scope: 'acme' }),
      await join({ scope: 'other' }),
      await join(),
    ];
    await acme.ask();
    await eventually(() => other.benched()).toEqual(['p/primary']);
    expect(await other.ask()).toBe('primary');
    await eventually(() => operator.benched()).toEqual(['p/primary']);
    expect(operator.benched('other')).toEqual([]);
    expect(operator.benched('acme')).toEqual(['p/primary']);
    operator.fallbacks.reset('acme');
    await eventually(() => acme.benched()).toEqual([]);
  });

  test('a reset of everything clears tenants that the instance knows by hash alone', async () => {
    const { join } = await startFleet(library, { primary: badKey() });
    const [acme, operator] = [await join({ scope: 'acme' }), await join()];
    await acme.ask();
    await eventually(() => operator.fallbacks.status()).toMatchObject([
      { scope: expect.stringMatching(/^#/) },
    ]);
    operator.fallbacks.reset();
    await eventually(() => acme.benched()).toEqual([]);
  });

  test("prefixes and databases are separate fleets, and a client's keyPrefix is part of the prefix", async () => {
    const { join, redis } = await startFleet(library, { primary: badKey() });
    const [a, twin] = [
      await join({ client: { keyPrefix: 'app:' } }),
      await join({ prefix: 'app:fallchain' }),
    ];
    await a.ask();
    await eventually(() => twin.benched()).toEqual(['p/primary']);
    expect((await join()).benched()).toEqual([]);
    expect((await join({ prefix: 'app:fallchain', url: `${redis.url}/1` })).benched()).toEqual([]);
  });

  test('more entries than one page arrive whole', async () => {
    const { join } = await startFleet(library);
    const [a, b] = [await join(), await join()];
    for (let tenant = 0; tenant < 700; tenant++) a.store.set(benchOf('m', { scope: `tenant ${tenant}` }));
    await eventually(() => b.benched()).toHaveLength(700);
    expect((await join()).benched()).toHaveLength(700);
  });

  test('a shorter bench never cuts a longer one', async () => {
    const { join, stored } = await startFleet(library);
    const [a, b] = [await join(), await join()];
    a.store.set(benchOf('m', { code: 'AUTH', until: Date.now() + 600_000 }));
    b.store.set(benchOf('m', { strikes: 2, until: Date.now() + 5_000 }));
    for (const { fallbacks } of [a, b]) {
      await eventually(() => fallbacks.status()).toMatchObject([{ code: 'AUTH', strikes: 2 }]);
      expect(fallbacks.status()[0].until).toBeGreaterThan(Date.now() + 500_000);
    }
    expect(await stored()).toHaveLength(1);
  });

  test('instances agree after any mix of failures and recoveries', async () => {
    const { join } = await startFleet(library);
    const step = fc.record({
      instance: fc.nat(2),
      route: fc.constantFrom('x', 'y'),
      minutes: fc.option(fc.integer({ min: 1, max: 9 }), { freq: 3 }),
      strikes: fc.integer({ min: 1, max: 4 }),
      settles: fc.boolean(),
    });
    const apps = [await join(), await join(), await join()];
    let run = 0;
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 16 }), async (steps) => {
      const scope = `run ${run++}`;
      for (const { instance, route, minutes, strikes, settles } of steps) {
        const { store } = apps[instance];
        if (minutes) store.set(benchOf(route, { scope, strikes, until: Date.now() + minutes * 60_000 }));
        else store.delete(scope, route);
        if (settles) await store.flush();
      }
      const viewOf = ({ store }) =>
        JSON.stringify(
          ['x', 'y']
            .map((route) => store.get(scope, route))
            .map((record) => record && [record.strikes, Math.round((record.until - Date.now()) / 60_000)]),
        );
      await eventually(() => new Set(apps.map(viewOf)).size).toBe(1);
    });
    await fc.assert(property, { seed: 7, numRuns: 25, endOnFailure: true });
  });

  test('a closed store keeps its own health and leaves the client open', async () => {
    const { connect, appOn, listeners, stored } = await startFleet(library, { primary: badKey() });
    const client = await connect();
    const a = appOn(redisStore(client));
    expect(redisStore(client)).toBe(a.store);
    await eventually(listeners).toBe(1);
    await a.store.close();
    await eventually(listeners).toBe(0);
    await a.ask();
    expect([a.benched(), await client.ping(), await stored()]).toEqual([['p/primary'], 'PONG', []]);
    expect(redisStore(client)).not.toBe(a.store);
  });

  test('the client may connect after the store is made', async () => {
    const { join, connect, appOn, redis } = await startFleet(library, { primary: badKey() });
    await (await join()).ask();
    const client =
      library === 'redis' ? createClient({ url: redis.url }) : await connect({ lazyConnect: true });
    const late = appOn(redisStore(client));
    await client.connect();
    await eventually(() => late.benched()).toEqual(['p/primary']);
    await client.quit();
  });

  test.runIf(library === 'ioredis')('a lazy client is opened by the first request', async () => {
    const { connect, appOn, listeners } = await startFleet(library);
    await appOn(redisStore(await connect({ lazyConnect: true }))).ask();
    await eventually(listeners).toBe(1);
  });
});

test.each([
  ['a URL', () => redisStore('redis://:hunter2@127.0.0.1'), /no URL or pool/],
  ['nothing', () => redisStore(undefined), /takes a client/],
  ['a promise', () => redisStore(Promise.resolve()), /Await it/],
  ['a pool', () => redisStore(createClientPool()), /no URL or pool/],
  ['a blank prefix', () => redisStore(createClient(), { prefix: ' ' }), /not blank/],
  ['a bare prefix', () => redisStore(createClient(), 'app'), /are \{ prefix \}/],
  ['a misspelt option', () => redisStore(createClient(), { keyPrefix: 'app' }), /are \{ prefix \}/],
])('redisStore refuses %s', (_, call, message) => {
  expect(call).toThrow(message);
});
