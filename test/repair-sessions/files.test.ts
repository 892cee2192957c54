import {
  appendFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { findLogs } from '../../cli/repair-sessions/find-logs.ts';
import { repairSessions } from '../../cli/repair-sessions/index.ts';
import { decodeLog, encodeLog } from '../../cli/repair-sessions/log-file.ts';
import { mend } from '../../cli/repair-sessions/mend.ts';
import { publish } from '../../cli/repair-sessions/publish.ts';
import { tempDir } from '../support/installed-package.ts';

let root;
beforeEach(async () => {
  root = await tempDir();
  return () => rmSync(root, { recursive: true });
});

function write(name, text = 'old') {
  const path = join(root, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o600 });
  return path;
}

test('the newest generation counts, and no link is followed', () => {
  const [, , newest] = ['', '.v3', '.v10'].map((version) => write(`n/a/session${version}.jsonl.zstd`));
  const leftover = write('n/b/session.repair.1.tmp');
  symlinkSync(newest, join(root, 'n/b/session.jsonl.zstd'));
  symlinkSync(join(root, 'n/a'), join(root, 'n/c'));
  const { logs, skipped, leftovers } = findLogs(root);
  expect(logs).toMatchObject([{ path: newest, version: 10 }]);
  expect(skipped.map(({ path }) => path)).toEqual([join(root, 'n/b/session.jsonl.zstd'), join(root, 'n/c')]);
  expect(leftovers).toEqual([leftover]);
});

test('a log cut at any byte gives its first rows, and a changed byte is an error', () => {
  const rows = [{ id: 'é' }, ...Array.from({ length: 1002 }, (_, seq) => ({ seq }))];
  const bytes = encodeLog(rows[0], rows.slice(1), '.zstd');
  expect(decodeLog(bytes, '.zstd')).toEqual(rows);
  for (let cut = 1; cut < 60; cut++) {
    const read = decodeLog(bytes.subarray(0, -cut), '.zstd');
    expect(read).toEqual(rows.slice(0, read.length));
  }
  bytes[12] ^= 1;
  expect(() => decodeLog(bytes, '.zstd')).toThrow();
});

const publishing = (source, verify = () => {}) =>
  publish({
    source,
    original: Buffer.from('old'),
    target: join(root, 'next'),
    bytes: Buffer.from('new'),
    verify,
  });

test('a new generation is as private as its source, and replaces nothing', async () => {
  await publishing(write('log'));
  expect(statSync(join(root, 'next')).mode & 0o777).toBe(0o600);
  write('next', 'theirs');
  await expect(publishing(join(root, 'log'))).rejects.toThrow('EEXIST');
  expect(readFileSync(join(root, 'next'), 'utf8')).toBe('theirs');
  expect(readdirSync(root)).toEqual(['log', 'next']);
});

test('nothing is published if the source grows or the copy fails its check', async () => {
  const source = write('log');
  await expect(publishing(source, () => JSON.parse('{'))).rejects.toThrow(SyntaxError);
  await expect(publishing(source, () => appendFileSync(source, '+'))).rejects.toThrow('Stop dsh');
  expect(readdirSync(root)).toEqual(['log']);
});

test.for([
  [
    { kind: 'x', form: 'notice' },
    { kind: 'plugin', plugin: 'x' },
  ],
  [
    { kind: 'x', form: 'relay', summary: 's' },
    { kind: 'plugin', plugin: 'x', form: 'relay' },
  ],
  [
    { kind: 'x', form: 'snapshot', sections: [{ name: 'n', text: 't' }] },
    { kind: 'plugin', plugin: 'x', form: 'snapshot', sections: [{ name: 'n', text: 't' }] },
  ],
  [{ kind: 'compact' }, { kind: 'compact' }],
  [
    { kind: 'goal', round: 1 },
    { kind: 'goal', round: 1 },
  ],
])('the source %j becomes %j', ([source, expected]) => {
  const row = { type: 'user/message', data: { source } };
  mend(row);
  expect(row.data.source).toEqual(expected);
});

test('a missing root or catalog is named', async () => {
  await expect(repairSessions({ root: join(root, 'none') })).rejects.toThrow(/none: ENOENT/);
  await expect(repairSessions({ root, catalog: join(root, 'none') })).rejects.toThrow('Cannot find');
  await expect(repairSessions({ root, catalog: write('other.mjs', '') })).rejects.toThrow(
    'not the format catalog',
  );
});
