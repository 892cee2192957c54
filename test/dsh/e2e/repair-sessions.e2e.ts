import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, statSync, truncateSync, watch } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { decodeLog } from '../../../cli/repair-sessions/log-file.ts';
import { ROOT, run, tempDir } from '../../support/installed-package.ts';
import { NOTE, SWITCH, writeOldSessions } from './old-sessions.ts';

const { bin } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const DAMAGED = ['child', 'note', 'switched', 'both'];
let dir;
let loader;
let root;
let ids;

beforeAll(async () => {
  dir = await tempDir();
  loader = join(dir, 'loader');
  root = join(dir, 'home/sessions');
  cpSync(join(import.meta.dirname, 'log-loader'), loader, { recursive: true });
  const folders = ['store', 'cache', 'state'].map((name) => `--config.${name}-dir=${join(dir, name)}`);
  const flags = ['--frozen-lockfile', '--ignore-scripts', '--config.auto-install-peers=false'];
  await run('pnpm', ['install', ...flags, ...folders], { cwd: loader });
  mkdirSync(join(dir, 'old'));
  ids = await writeOldSessions(join(dir, 'old'));
});
afterAll(() => rmSync(dir, { recursive: true }));
beforeEach(() => {
  rmSync(root, { recursive: true, force: true });
  cpSync(join(dir, 'old/sessions'), root, { recursive: true });
});

const command = (...flags) => [join(ROOT, bin.fallchain), 'repair-sessions', '--json', ...flags];
const logOf = (name) => globSync(join(root, '*', ids[name], 'session.jsonl.zstd'))[0];
const files = () =>
  Object.fromEntries(globSync(join(root, '*/*/*')).map((path) => [path, readFileSync(path, 'base64')]));

async function repair(...flags) {
  const env = { DSH_HOME: dirname(root) };
  const args = command('--catalog', loader, ...flags);
  const { code = 0, stdout } = await run(process.execPath, args, { env }).catch((failure) => failure);
  const { logs } = JSON.parse(stdout);
  const of = (name) => logs.find(({ path }) => path.includes(ids[name]));
  return { code, of, statuses: (names) => names.map((name) => of(name).status) };
}

async function open(names) {
  const args = [join(loader, 'open.mjs'), root, ...names.map((name) => ids[name])];
  return JSON.parse((await run(process.execPath, args)).stdout);
}

test('a report agrees with the loader, and writes nothing', async () => {
  const before = files();
  const { code, of, statuses } = await repair();
  expect(code).toBe(1);
  expect(statuses(['sound', 'foreign'])).toEqual(['ok', 'refused']);
  expect(DAMAGED.map((name) => [of(name).status, of(name).damage])).toEqual([
    ['repairable', { 'descriptor-version': 1 }],
    ['repairable', { 'source-kind': 2 }],
    ['repairable', { 'switch-row': 1 }],
    ['repairable', { 'source-kind': 2, 'switch-row': 2 }],
  ]);
  expect(files()).toEqual(before);
  const opened = await open(['sound', 'foreign', ...DAMAGED]);
  expect(opened.map((result) => 'events' in result)).toEqual([true, false, false, false, false, false]);
});

test('the loader opens each mended log, with every row', async () => {
  rmSync(dirname(logOf('foreign')), { recursive: true });
  const before = files();
  const { code, statuses } = await repair('--apply');
  expect([code, statuses(DAMAGED)]).toEqual([0, DAMAGED.map(() => 'repaired')]);
  const after = files();
  expect(after).toMatchObject(before);
  expect(Object.keys(after)).toHaveLength(Object.keys(before).length + DAMAGED.length);

  const opened = await open(DAMAGED);
  for (const [index, name] of DAMAGED.entries()) {
    // dsh's own migration folds streamed chunks into their message, and makes a row of the system prompt.
    const types = (rows) =>
      rows.map(({ type }) => type).filter((type) => !/chunk|^system\/message/.test(type));
    const stored = types(decodeLog(readFileSync(logOf(name)), '.zstd').slice(1));
    expect(types(opened[index].events)).toEqual(
      stored.map((type) => type.replace('fallbacks/switch', 'command/run')),
    );
  }
  const data = opened.at(-1).events.map((event) => event.data);
  expect(data.filter(({ args }) => args).map(({ args }) => JSON.parse(args))).toEqual([SWITCH, SWITCH]);
  expect(data.find(({ source }) => source?.plugin === NOTE.kind)).toMatchObject({
    content: [{ text: 'It rains' }],
    source: { kind: 'plugin', form: 'notice', summary: 'Rain' },
  });

  const again = await repair('--apply');
  expect([again.code, again.statuses(DAMAGED)]).toEqual([0, DAMAGED.map(() => 'ok')]);
  expect(files()).toEqual(after);
});

test('a log whose last write was cut short is mended', async () => {
  truncateSync(logOf('note'), statSync(logOf('note')).size - 9);
  expect((await repair('--apply')).of('note').status).toBe('repaired');
  expect(JSON.stringify(await open(['note']))).toContain('It rains');
});

test("the catalog is found beside dsh's command", async () => {
  cpSync(join(loader, 'open.mjs'), join(loader, 'node_modules/.bin/dsh'));
  const env = { PATH: join(loader, 'node_modules/.bin'), DSH_HOME: dirname(root) };
  const { stdout } = await run(process.execPath, command(), { env }).catch((failure) => failure);
  expect(JSON.parse(stdout).catalog).toContain('dsh-session-format-catalog');
});

test.for([1, 2, 3, 4, 6, 9, 13])('a kill after change %i on disk harms nothing', async (count) => {
  const before = files();
  const child = spawn(process.execPath, command('--apply', '--root', root, '--catalog', loader), {
    stdio: 'ignore',
  });
  let seen = 0;
  const watchers = DAMAGED.map((name) =>
    watch(dirname(logOf(name)), () => ++seen === count && child.kill('SIGKILL')),
  );
  await once(child, 'exit');
  for (const watcher of watchers) watcher.close();
  expect(seen).toBeGreaterThanOrEqual(count);
  expect(files()).toMatchObject(before);
  await repair('--apply');
  expect((await open(DAMAGED)).map(({ refusal }) => refusal)).toEqual(DAMAGED.map(() => undefined));
});
