import { answer, badKey, rateLimit, stall } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { describeEachClient, eventually, startFleet } from './support.ts';

const HOUR_MS = 3_600_000;
const askAll = (workers) => Promise.all(workers.map((worker) => worker.call('ask')));

describeEachClient('a fleet of processes', (library) => {
  test('clocks that are hours apart, or set back, agree on how long a bench lasts', async () => {
    const { spawn, mock } = await startFleet(library, { primary: rateLimit({ retryAfterMs: 300_000 }) });
    const [ahead, setBack] = await Promise.all([spawn(), spawn()]);
    const expectFiveMinutes = async (worker) => {
      await worker.call('awaitBench');
      const [remainingMs] = await worker.call('remainingMs');
      expect(remainingMs).toBeGreaterThan(270_000);
      expect(remainingMs).toBeLessThan(302_000);
    };
    await ahead.call('moveClock', 5 * HOUR_MS);
    await setBack.call('moveClock', -HOUR_MS);
    await ahead.call('ask');
    await expectFiveMinutes(setBack);
    await setBack.call('moveClock', -HOUR_MS);
    await expectFiveMinutes(setBack);
    expect([await setBack.call('ask'), mock.count('primary')]).toEqual(['backup', 1]);

    await setBack.call('start', { prefix: 'other' });
    await ahead.call('start', { prefix: 'other' });
    await setBack.call('ask');
    await expectFiveMinutes(ahead);
  });

  test('one process probes for all, and another takes over if it dies', async () => {
    const { spawn, mock, stored } = await startFleet(library, { primary: [badKey(), stall(), answer()] });
    const policy = { recovery: 'half-open', cooldownMs: 1_000 };
    const [prober, ...others] = await Promise.all([1, 2, 3].map(() => spawn({ policy })));
    await prober.call('ask');
    await eventually(() => prober.call('remainingMs')).toEqual([]);
    const probe = prober.call('ask').catch(() => 'killed');
    await eventually(stored).toMatchObject([{ lease: { running: true } }]);
    // The holder's second renewal shows that everyone has had time to hear of the first.
    const [{ lease }] = await stored();
    await eventually(async () => {
      expect(await askAll(others)).toEqual(['backup', 'backup']);
      return (await stored())[0].lease.until;
    }).toBeGreaterThan(lease.until + 1_500);
    expect(mock.count('primary')).toBe(2);

    await prober.kill();
    expect(await probe).toBe('killed');
    await eventually(() => askAll(others)).toEqual(['primary', 'primary']);
  });

  test('instances that live for one request still probe', async () => {
    const { spawn } = await startFleet(library, { primary: [badKey(), answer()] });
    const worker = await spawn({ policy: { recovery: 'half-open', cooldownMs: 100 } });
    expect(await worker.call('ask')).toBe('backup');
    await eventually(async () => {
      await worker.call('start');
      return worker.call('ask');
    }).toBe('primary');
  });

  test('killing Redis under load loses no request', async () => {
    const { spawn, redis, mock } = await startFleet(library, { primary: badKey() });
    const workers = await Promise.all([spawn(), spawn()]);
    const runs = workers.map((worker, seed) => worker.call('traffic', { perSecond: 50, ms: 1_000, seed }));
    await eventually(() => mock.count('backup')).toBeGreaterThan(10);
    await redis.kill();
    expect(await Promise.all(runs)).toMatchObject([{ lost: 0 }, { lost: 0 }]);
    for (const worker of workers) await eventually(() => worker.call('redisLog')).toHaveLength(1);
  });

  test.each([
    ['up', 'close', () => {}],
    ['dead', 'destroy', (redis) => redis.kill()],
    ['hanging', 'destroy', (redis) => redis.freeze()],
  ])('a process exits once its client is closed, with Redis %s', async (_, how, harm) => {
    const { spawn, redis, listeners } = await startFleet(library, { primary: badKey() });
    const worker = await spawn();
    await eventually(listeners).toBe(1);
    await harm(redis);
    await worker.call('ask');
    await worker.call('closeClient', how);
    expect(await worker.release()).toBe(0);
  });
});
