import { redisStore } from 'fallchain/redis';
import { badKey } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { benchOf, describeEachClient, eventually, startFleet } from './support.ts';

const AWAY = expect.stringContaining('Redis is unavailable');
const BACK = expect.stringContaining('Redis is back');

describeEachClient('when Redis fails', (library) => {
  test('requests go on, the log says so once, and the fleet catches up after a restart', async () => {
    const { join, redis, mock } = await startFleet(library, { primary: badKey() });
    const [a, b] = [await join(), await join()];
    await redis.kill();
    for (let request = 0; request < 5; request++) expect(await a.ask()).toBe('backup');
    expect(mock.count('primary')).toBe(1);
    expect(await a.store.flush()).toBe(false);
    await redis.restart();
    await eventually(() => b.benched()).toEqual(['p/primary']);
    await eventually(() => a.redisLog()).toEqual([AWAY, BACK]);
  });

  test('benches that an emptied Redis lost are put back, and news flows again', async () => {
    const { join, redis, stored, listeners } = await startFleet(library, { primary: badKey() });
    const a = await join();
    await a.ask();
    await a.store.flush();
    await redis.kill();
    await redis.restart();
    await eventually(stored).toMatchObject([{ route: 'p/primary', code: 'AUTH' }]);
    await eventually(listeners).toBe(1);
  });

  test('a recovery during an outage is not undone by what Redis still holds', async () => {
    const { join, redis } = await startFleet(library);
    const [a, b] = [await join(), await join()];
    a.store.set(benchOf('m'));
    await eventually(() => b.benched()).toEqual(['p/m']);
    redis.freeze();
    b.store.delete('', 'm');
    await eventually(() => b.redisLog()).toEqual([AWAY]);
    redis.thaw();
    await eventually(() => [a.benched(), b.benched(), b.redisLog()]).toEqual([[], [], [AWAY, BACK]]);
  });

  test('a server that hangs holds no request, on a warm instance or a new one', async () => {
    const { join, connect, appOn, redis } = await startFleet(library, { primary: badKey() });
    const [warm, client] = [await join(), await connect()];
    redis.freeze();
    const cold = appOn(redisStore(client));
    expect([await warm.ask(), await cold.ask()]).toEqual(['backup', 'backup']);
    expect([warm.store.loading, cold.store.loading]).toEqual([undefined, undefined]);
    expect(await cold.store.ready).toBe(false);
  });

  test('a store that replaces a closed one on the same client sees the outage', async () => {
    const { connect, appOn, redis } = await startFleet(library);
    const client = await connect();
    await redisStore(client).close();
    const a = appOn(redisStore(client));
    await a.store.ready;
    await redis.kill();
    await eventually(() => a.redisLog()).toEqual([AWAY]);
  });

  test('a dropped subscription is opened again, and what it missed is fetched', async () => {
    const { join, admin, listeners } = await startFleet(library, { primary: badKey() });
    const [a, b] = [await join(), await join()];
    await eventually(listeners).toBe(2);
    await admin.client('KILL', 'TYPE', 'pubsub');
    await a.ask();
    await eventually(() => b.benched()).toEqual(['p/primary']);
    await eventually(listeners).toBe(2);
  });

  test('a user who may not use channels shares health by polling', async () => {
    const { join, admin, redis } = await startFleet(library, { primary: badKey() });
    await admin.acl('SETUSER', 'app', 'on', '>hunter2', '~fallchain:*', 'resetchannels', '+@all');
    const url = redis.url.replace('//', '//app:hunter2@');
    const [a, b] = [await join({ url }), await join({ url })];
    await a.ask();
    await eventually(() => b.benched()).toEqual(['p/primary']);
    expect(b.redisLog()).toEqual([]);
  });

  test('a refusal is named by its code, and retried', async () => {
    const { join, admin, stored } = await startFleet(library, { primary: badKey() });
    await admin.acl('SETUSER', 'default', '-@scripting');
    const a = await join();
    expect(await a.ask()).toBe('backup');
    expect(a.redisLog()).toEqual([expect.stringContaining('(NOPERM)')]);
    await admin.acl('SETUSER', 'default', '+@all');
    await eventually(stored).toHaveLength(1);
  });
});
