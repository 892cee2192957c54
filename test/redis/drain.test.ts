import { expect, test } from 'vitest';
import { describeEachClient, eventually, startFleet } from './support.ts';

const MINUTE_MS = 60_000;
const minutesLeft = (app) =>
  app.fallbacks.status().map(({ until }) => Math.round((until - Date.now()) / MINUTE_MS));

describeEachClient('draining', (library) => {
  test('a drain holds for every instance and tenant, until a reset on any of them', async () => {
    const { join, mock } = await startFleet(library);
    const [a, tenant] = [await join(), await join({ scope: 'acme' })];
    await a.fallbacks.drain('p/primary', { forMs: MINUTE_MS });
    const late = await join();
    await eventually(() => tenant.fallbacks.status('acme')).toMatchObject([
      { route: 'p/primary', code: 'DRAINED' },
    ]);
    for (const app of [a, tenant, late]) expect(await app.ask()).toBe('backup');
    expect(mock.count('primary')).toBe(0);
    late.fallbacks.reset();
    await eventually(() => Promise.all([a.ask(), tenant.ask()])).toEqual(['primary', 'primary']);
  });

  test('the last drain holds, even a shorter one from an instance that had not heard of the longer', async () => {
    const { join, redis } = await startFleet(library);
    const [a, b] = [await join(), await join()];
    const drain = (app, minutes) => app.fallbacks.drain('p/primary', { forMs: minutes * MINUTE_MS });
    const allHave = (minutes) => eventually(() => [a, b].map(minutesLeft)).toEqual([[minutes], [minutes]]);
    await drain(a, 60);
    await drain(b, 5);
    await allHave(5);
    await Promise.all([drain(a, 30), drain(a, 2)]);
    await allHave(2);
    await redis.kill();
    await redis.restart();
    await eventually(async () => minutesLeft(await join())).toEqual([2]);
  });

  test('a drain ends by itself, with no probe', async () => {
    const { join } = await startFleet(library);
    const [a, b] = [await join(), await join()];
    await a.fallbacks.drain('p/primary', { forMs: 200 });
    await eventually(() => [...b.store.records()]).toHaveLength(1);
    await eventually(() => b.benched()).toEqual([]);
    expect(await b.ask()).toBe('primary');
  });
});
