import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore } from 'fallchain/redis';
import { describe, expect, test } from 'vitest';
import { installedCli } from '../cli/support.ts';
import { benchOf, describeEachClient, eventually, startFleet } from './support.ts';
import { startCluster, startSentinel, startTls } from './topologies.ts';

/** Far less than any failover takes, and enough for a busy test machine. */
const NO_WAIT_MS = 1_000;

const listenersOn = async (servers) => {
  const counts = await Promise.all(servers.map(({ admin }) => admin.pubsub('NUMSUB', 'fallchain:{v1}:news')));
  return counts.reduce((sum, [, count]) => sum + count, 0);
};

describeEachClient('Redis in production', (library) => {
  const inFolder = installedCli([library]);

  test('the command speaks TLS, and refuses a certificate that it does not trust', async () => {
    const { url, caFile } = await startTls();
    const status = async (variables) => (await inFolder(undefined, variables)).cli('status', '--redis', url);
    expect(await status({ NODE_EXTRA_CA_CERTS: caFile })).toMatchObject({ code: 0, stderr: '' });
    expect(await status()).toMatchObject({ code: 2, stderr: expect.stringContaining('SELF_SIGNED') });
  });

  describe.each([
    ['a sentinel', startSentinel],
    ['a cluster', startCluster],
  ])('%s', (_, start) => {
    test('the master dies under load: no request fails or waits, and sharing resumes', async () => {
      const { appOn } = await startFleet(library);
      const { master, replica, servers, flags, open } = await start();
      const clients = [open(library), open(library)];
      const [a, b] = clients.map((client) => appOn(redisStore(client)));
      await eventually(() => listenersOn(servers)).toBe(2);
      a.store.set(benchOf('before', { until: Date.now() + 600_000 }));
      await eventually(() => b.benched('')).toEqual(['p/before']);
      expect([a.redisLog(), b.redisLog()]).toEqual([[], []]);

      let isLoaded = true;
      const loads = [a, b].map(async (app) => {
        const calls = [];
        while (isLoaded) {
          const startedAt = performance.now();
          calls.push({ model: await app.ask().catch(String), ms: performance.now() - startedAt });
          // Health keeps changing, so that the failover meets commands in flight.
          app.store.set(benchOf('blip', { scope: `tenant ${calls.length}`, until: 0 }));
          await sleep(20);
        }
        return calls;
      });
      await sleep(200);
      await master.kill();
      a.store.set(benchOf('during', { until: Date.now() + 600_000 }));
      await expect.poll(() => b.benched('').sort(), { timeout: 40_000 }).toEqual(['p/before', 'p/during']);
      await eventually(() => listenersOn(servers.filter((server) => server !== master))).toBe(2);
      b.store.delete('', 'before');
      await eventually(() => a.benched('')).toEqual(['p/during']);
      isLoaded = false;

      const calls = (await Promise.all(loads)).flat();
      expect(new Set(calls.map(({ model }) => model))).toEqual(new Set(['primary']));
      expect(Math.max(...calls.map(({ ms }) => ms))).toBeLessThan(NO_WAIT_MS);
      expect(await replica.admin.hexists('fallchain:{v1}:records', '|during')).toBe(1);
      for (const app of [a, b]) expect(app.redisLog().at(-1)).toContain('Redis is back');

      const { json } = await inFolder();
      expect(await json('reset', ...flags)).toMatchObject({ code: 0, cleared: [{ route: 'p/during' }] });
      await eventually(() => [a.benched(), b.benched()]).toEqual([[], []]);
    }, 90_000);
  });
});
