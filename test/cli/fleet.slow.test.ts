import { answer, rateLimit } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { benchOf, describeEachClient, eventually, startFleet } from '../redis/support.ts';
import { installedCli, TERMINAL_CONTROL } from './support.ts';

const chains = [{ id: 'Auto', entries: [{ provider: 'p', model: 'primary', id: 'east' }, 'p/backup'] }];

describeEachClient('status, reset and drain', (library) => {
  const inFolder = installedCli([library]);

  test('status shows a bench, and reset clears it in a running process', async () => {
    const { spawn, redis } = await startFleet(library, {
      primary: [rateLimit({ retryAfterMs: 900_000 }), answer()],
    });
    const { cli, json } = await inFolder(undefined, { FALLCHAIN_REDIS_URL: redis.url });
    const worker = await spawn();
    await worker.call('ask');
    await worker.call('flush');
    const shown = await cli('status', '--redis', redis.url);
    expect(shown).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/p\/primary .* RATE_LIMIT .* benched, next try in 1\d min/),
    });
    const cleared = await json('reset');
    expect(cleared).toMatchObject({
      code: 0,
      cleared: [{ route: 'p/primary', code: 'RATE_LIMIT', strikes: 1 }],
    });
    expect(shown.stdout + JSON.stringify(cleared)).not.toContain('planted');
    await eventually(() => worker.call('ask')).toBe('primary');
    expect((await cli('status')).stdout).toContain('Nothing is benched');
  });

  test('--prefix, --scope and --route narrow both, and status changes nothing', async () => {
    const { join, redis, admin } = await startFleet(library);
    const { json } = await inFolder(undefined, { FALLCHAIN_REDIS_URL: redis.url });
    const app = await join({ prefix: 'app' });
    app.store.set(benchOf('x', { scope: 'acme' }));
    app.store.set(benchOf('y', { scope: 'acme', until: Date.now() - 5_000 }));
    app.store.set(benchOf('x', { scope: 'other' }));
    app.store.set(benchOf('blip', { scope: 'acme', until: 0 }));
    await app.store.flush();
    const before = await admin.hgetall('app:{v1}:records');
    expect((await json('reset')).cleared).toEqual([]);
    expect((await json('reset', '--prefix', 'app', '--scope', '')).code).toBe(2);
    expect((await json('status', '--prefix', 'app', '--scope', 'acme')).routes).toMatchObject([
      { route: 'p/x', scope: 'acme', state: 'benched' },
      { route: 'p/y', state: 'benched', remainingMs: 0 },
    ]);
    expect(await admin.hgetall('app:{v1}:records')).toEqual(before);
    await json('reset', '--prefix', 'app', '--scope', 'acme', '--route', 'p/x');
    await eventually(() => [app.benched('acme'), app.benched('other')]).toEqual([['p/y'], ['p/x']]);
    const [{ scope: hash }] = (await json('status', '--prefix', 'app', '--route', 'p/x')).routes;
    expect(hash).toMatch(/^#[0-9a-f]{16}$/);
    expect((await json('reset', '--prefix', 'app', '--scope', hash)).cleared).toHaveLength(1);
    await eventually(() => app.benched('other')).toEqual([]);
  });

  test('a route whose time has passed is benched until a probe answers, as the instances have it', async () => {
    const { join, redis } = await startFleet(library);
    const { cli } = await inFolder(undefined, { FALLCHAIN_REDIS_URL: redis.url });
    const app = await join();
    app.store.set(benchOf('down', { until: Date.now() - 5_000 }));
    app.store.set(benchOf('waited', { until: Date.now() - 6_000, code: 'RATE_LIMIT' }));
    app.store.set(benchOf('forgotten', { until: Date.now() - 600_000 }));
    await app.store.flush();
    expect(app.benched()).toEqual(['p/down']);
    expect((await cli('status')).stdout).toMatch(
      /p\/down .* benched until a probe answers.*\n.*p\/waited .* due to be tried.*\n.*p\/forgotten .* due to be tried/,
    );
  });

  test('drain takes a route from running instances, status shows it, and reset undoes it', async () => {
    const { join, redis } = await startFleet(library);
    const { cli, json } = await inFolder({ chains }, { FALLCHAIN_REDIS_URL: redis.url });
    const app = await join({ chains, scope: 'acme' });
    await cli('drain', 'p/primary#east', '--for', '2h');
    expect(await cli('drain', 'p/primary#east', '--for', '30m')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('p/primary#east is drained for 30 min'),
    });
    await eventually(() => app.ask()).toBe('backup');
    expect((await cli('status', '--scope', 'acme')).stdout).toMatch(
      /p\/primary#east .* DRAINED .* drained for 30 min/,
    );
    expect((await json('reset', '--scope', 'acme')).cleared).toEqual([]);
    expect((await json('reset', '--route', 'p/primary')).cleared).toMatchObject([
      { route: 'p/primary#east', state: 'drained' },
    ]);
    await eventually(() => app.ask()).toBe('primary');
  });

  test('drain refuses a slip and writes nothing, and --force serves chains in code', async () => {
    const { join, redis, stored } = await startFleet(library);
    const { cli } = await inFolder({ chains }, { FALLCHAIN_REDIS_URL: redis.url });
    for (const [args, code, message] of [
      [['p/primary#west'], 1, /No chain has the route "p\/primary#west"/],
      [['p/primary', 'missing.yaml'], 1, /missing.yaml/],
      [['p/primary', '--for', '30'], 2, /such as 90s/],
      [['primary', '--force'], 2, /provider\/model/],
    ])
      expect(await cli('drain', ...args)).toMatchObject({ code, stderr: expect.stringMatching(message) });
    expect(await stored()).toEqual([]);
    await cli('drain', 'q/inline', '--force');
    expect((await join()).benched()).toEqual(['q/inline']);
  });

  test('a large fleet is read and cleared whole, and its names stay text', async () => {
    const { join, redis } = await startFleet(library);
    const { cli, json } = await inFolder(undefined, { FALLCHAIN_REDIS_URL: redis.url });
    const app = await join();
    for (let index = 0; index < 600; index++) app.store.set(benchOf(`\u001b[2J${index}`));
    await eventually(() => app.store.flush()).toBe(true);
    const { stdout } = await cli('status');
    expect(stdout).toContain('and 400 more');
    expect(stdout).not.toMatch(TERMINAL_CONTROL);
    expect((await json('reset')).cleared).toHaveLength(600);
    await eventually(() => app.benched()).toEqual([]);
  });

  test('a wrong password, a hanging server and a dead one exit with 2, and show no password', async () => {
    const { redis, admin } = await startFleet(library);
    await admin.acl('SETUSER', 'app', 'on', '>planted-right', 'allkeys', '+@all');
    const { cli } = await inFolder();
    const status = (password, ...flags) =>
      cli('status', '--redis', redis.url.replace('//', `//app:${password}@`), ...flags);
    const failure = (reason) => ({
      code: 2,
      stdout: '',
      stderr: `error: Cannot use Redis at 127.0.0.1:${redis.port}: ${reason}.\n`,
    });
    expect((await status('planted-right')).code).toBe(0);
    expect(await status('planted-wrong')).toEqual(failure('WRONGPASS'));
    redis.freeze();
    expect(await status('planted-right', '--timeout', '0.3')).toEqual(failure('no reply in 0.3 s'));
    await redis.kill();
    expect(await status('planted-right')).toEqual(failure('ECONNREFUSED'));
    expect(await cli('status', '--redis', 'planted')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('must be a URL'),
    });
  });
});
