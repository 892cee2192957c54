import { badKey } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { describeEachClient, eventually, startFleet } from './support.ts';
import { startTls } from './topologies.ts';

describeEachClient('TLS', (library) => {
  test("health is shared, and the subscriber has the client's certificate too", async () => {
    const { join, connect } = await startFleet(library, { primary: badKey() });
    const { url, trusting } = await startTls();
    const [a, b] = [
      await join({ url, client: trusting[library] }),
      await join({ url, client: trusting[library] }),
    ];
    const admin = await connect(trusting.ioredis, url, 'ioredis');
    await eventually(async () => (await admin.pubsub('NUMSUB', 'fallchain:{v1}:news'))[1]).toBe(2);
    await a.ask();
    await eventually(() => b.benched()).toEqual(['p/primary']);
    expect(b.redisLog()).toEqual([]);
  });
});
