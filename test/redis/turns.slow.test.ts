import { httpError } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { benchOf, describeEachClient, eventually, keepAsking, startFleet } from './support.ts';

/** Takes the turn, fails the probe and reports a bench that is due at once. */
async function failProbe({ store }, strikes) {
  const free = store.claimProbe(store.get('', 'm'));
  expect(free).toBeDefined();
  await store.flush();
  store.set(benchOf('m', { strikes, until: Date.now() + 1 }));
  free();
  await store.flush();
}

describeEachClient('the turn to probe', (library) => {
  test('a lone instance has every turn at once', async () => {
    const { join, listeners } = await startFleet(library);
    const a = await join();
    await eventually(listeners).toBe(1);
    a.store.set(benchOf('m', { until: Date.now() + 1 }));
    for (let strikes = 2; strikes < 8; strikes++) await failProbe(a, strikes);
  });

  test('it goes from the reporter to the first other instance that wants the route', async () => {
    const { join } = await startFleet(library);
    const [a, b, c] = [await join(), await join(), await join()];
    const hasTurn = ({ store }) => {
      const free = store.claimProbe([...store.records()][0]);
      return free !== undefined;
    };
    a.store.set(benchOf('m'));
    await eventually(() => [b.benched(), c.benched()]).toEqual([['p/m'], ['p/m']]);
    for (const { store } of [b, c]) {
      store.get('', 'm');
      await store.flush();
    }
    a.store.set(benchOf('other', { until: 0 }));
    await a.store.flush();
    expect([a, c, b].map(hasTurn)).toEqual([false, false, true]);
  });

  test('in a true outage, busy instances take turns and do not all probe', async () => {
    const { join, mock, stored } = await startFleet(library, { primary: httpError(503) });
    const apps = [await join(), await join(), await join()];
    const traffic = apps.map((app) => keepAsking(app, 30));
    const holders = new Set();
    await eventually(async () => {
      const [entry] = await stored();
      holders.add(entry?.lease?.holder);
      return entry?.strikes;
    }).toBeGreaterThan(5);
    const models = (await Promise.all(traffic.map(({ stop }) => stop()))).flat();
    expect(new Set(models)).toEqual(new Set(['backup']));
    holders.delete(undefined);
    expect(holders.size).toBeGreaterThan(1);
    // Each instance meets the outage, and may check it once for itself.
    expect(mock.count('primary')).toBeLessThanOrEqual((await stored())[0].strikes + 3 * apps.length);
  });

  test.each(['busy', 'idle'])(
    'one instance that cannot reach the primary does not take it from three %s ones',
    async (how) => {
      const { join } = await startFleet(library);
      const [broken, ...healthy] = [await join(), await join(), await join(), await join()];
      if (how === 'busy') await Promise.all(healthy.map((app) => app.ask()));
      broken.network.isBroken = true;
      const brokenTraffic = keepAsking(broken, 5);
      if (how === 'idle') await eventually(() => healthy.flatMap((app) => app.benched())).toHaveLength(3);
      const traffic = healthy.map((app) => keepAsking(app, 30));
      if (how === 'idle')
        await eventually(() => traffic.map(({ models }) => models.at(-1))).toEqual(Array(3).fill('primary'));
      const earlier = traffic.map(({ models }) => (how === 'idle' ? models.length : 0));
      const { refusals } = broken.network;
      await eventually(() => broken.network.refusals).toBeGreaterThan(refusals + 3);
      const later = (await Promise.all(traffic.map(({ stop }) => stop()))).flatMap((models, index) =>
        models.slice(earlier[index]),
      );
      expect(new Set(later)).toEqual(new Set(['primary']));
      expect(new Set(await brokenTraffic.stop())).toEqual(new Set(['backup']));
      // At 30 ms a call, this is less than the 2 s after which an instance would check without the turn.
      expect(Math.max(...earlier)).toBeLessThan(50);
    },
  );
});
