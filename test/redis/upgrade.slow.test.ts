/** Beside the real code of 0.1.0, which is taken from this repository's history. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { fileURLToPath } from 'node:url';
import { answer, badKey, rateLimit } from 'fallchain/testing';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { describeEachClient, eventually, keepAsking, startFleet } from './support.ts';

const RELEASE = 'b13d2f8';
const cwd = fileURLToPath(new URL('../..', import.meta.url));
const hasRelease = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd }).status === 0;
let folder;
let release;

beforeAll(async () => {
  if (!hasRelease) return;
  folder = mkdtempSync(joinPath(tmpdir(), 'fallchain-0.1.0-'));
  const paths = ['package.json', 'src', 'adapters'];
  execFileSync('git', ['archive', '-o', joinPath(folder, 'code.tar'), RELEASE, ...paths], { cwd });
  execFileSync('tar', ['-xf', 'code.tar'], { cwd: folder });
  symlinkSync(joinPath(cwd, 'node_modules'), joinPath(folder, 'node_modules'));
  const entries = ['src', 'adapters/openai', 'adapters/redis'].map(
    (path) => import(joinPath(folder, path, 'index.ts')),
  );
  release = Object.assign({}, ...(await Promise.all(entries)));
});
beforeEach(({ skip }) => skip(!hasRelease, `this clone does not have the commit ${RELEASE}`));
afterAll(() => folder && rmSync(folder, { recursive: true }));

const chains = [{ id: 'Auto', entries: [{ provider: 'p', model: 'primary', id: 'east' }, 'p/backup'] }];

describeEachClient('a fleet that is being upgraded', (library) => {
  test('what 0.1.0 stored opens unchanged', async () => {
    const { join, mock, stored } = await startFleet(library, { primary: badKey() });
    const old = await join({ release, chains, scope: 'acme' });
    await old.ask();
    await old.store.close();
    const before = await stored();
    const current = await join({ chains, scope: 'acme' });
    const [{ until, ...bench }] = old.fallbacks.status('acme');
    expect(current.fallbacks.status('acme')).toEqual([
      { ...bench, route: 'p/primary#east', until: expect.closeTo(until, -3.5) },
    ]);
    expect(await stored()).toEqual(before);
    expect([await current.ask(), mock.count('primary')]).toEqual(['backup', 1]);
  });

  test.each(['0.1.0', 'this release'])(
    'a bench by %s spares the other, whose reset reaches back',
    async (first) => {
      const { join, mock } = await startFleet(library, {
        primary: [rateLimit({ retryAfterMs: 60_000 }), answer()],
      });
      const [old, current] = [await join({ release, chains }), await join({ chains })];
      const [reporter, other] = first === '0.1.0' ? [old, current] : [current, old];
      await reporter.ask();
      await eventually(() => [old.benched(), current.benched()]).toEqual([['p/primary'], ['p/primary#east']]);
      expect([await other.ask(), mock.count('primary')]).toEqual(['backup', 1]);
      other.fallbacks.reset();
      await eventually(() => reporter.ask()).toBe('primary');
      expect([old.redisLog(), current.redisLog()]).toEqual([[], []]);
    },
  );

  test('0.1.0 goes on using a drained route, and leaves the drain alone', async () => {
    const { join } = await startFleet(library);
    const [old, current] = [await join({ release }), await join()];
    await current.fallbacks.drain('p/primary');
    await eventually(() => [...old.store.records()]).toHaveLength(1);
    expect([await old.ask(), await old.store.flush()]).toEqual(['primary', true]);
    expect([await current.ask(), await (await join()).ask()]).toEqual(['backup', 'backup']);
  });

  test('a 0.1.0 instance gets the turn from a much busier new one that cannot reach the primary', async () => {
    const { join, listeners } = await startFleet(library);
    const [old, broken] = [await join({ release }), await join()];
    await eventually(listeners).toBe(2);
    broken.network.isBroken = true;
    const traffic = keepAsking(broken, 2);
    await eventually(() => old.benched()).toEqual(['p/primary']);
    await expect.poll(() => old.ask(), { interval: 200, timeout: 10_000 }).toBe('primary');
    const { refusals } = broken.network;
    await eventually(() => broken.network.refusals).toBeGreaterThan(refusals + 2);
    expect([await old.ask(), old.benched()]).toEqual(['primary', []]);
    await traffic.stop();
  });

  test('a new instance takes the turn from a 0.1.0 one that cannot reach the primary', async () => {
    const { join, stored } = await startFleet(library);
    const policy = { recovery: 'half-open', cooldownMs: 500 };
    const [broken, current] = [await join({ release, ...policy }), await join(policy)];
    broken.network.isBroken = true;
    const traffic = keepAsking(broken, 2);
    await eventually(stored).toMatchObject([{ strikes: 1 }]);
    await eventually(() => [...current.store.records()]).toHaveLength(1);
    // Under half-open, nothing but the turn lets an instance probe.
    await expect.poll(() => current.ask(), { interval: 100, timeout: 10_000 }).toBe('primary');
    await traffic.stop();
  });
});
