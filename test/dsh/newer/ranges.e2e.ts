import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { ROOT, run, tempDir } from '../../support/installed-package.ts';

/** Has npm resolve the plugin beside that dsh-llm: the published one, or an empty package of that version. */
async function resolveBeside(version: string, isPublished: boolean) {
  const dir = await tempDir();
  onTestFinished(() => rm(dir, { recursive: true }));
  await mkdir(join(dir, 'llm'));
  await writeFile(join(dir, 'llm/package.json'), JSON.stringify({ name: '@deepseek-ai/dsh-llm', version }));
  const dependencies = {
    '@deepseek-ai/dsh-llm': isPublished ? version : 'file:llm',
    fallchain: `file:${inject('installed').tarball}`,
  };
  await writeFile(join(dir, 'package.json'), JSON.stringify({ private: true, dependencies }));
  const flags = ['--package-lock-only', '--prefer-offline', '--no-audit', '--no-fund', '--strict-peer-deps'];
  await run('npm', ['install', ...flags], { cwd: dir });
  return Object.keys(JSON.parse(await readFile(join(dir, 'package-lock.json'), 'utf8')).packages);
}

test.each([
  ['0.1.5-rc.2', true],
  ['0.2.0-rc.2', true],
  ...['0.1.1-rc.2', '0.1.2-alpha.2', '0.1.7-rc.1', '0.2.1-rc.4', '0.2.2-rc.5'].map((version) => [
    version,
    false,
  ]),
])('npm installs the plugin beside dsh-llm %s', async (version, isPublished) => {
  expect(await resolveBeside(version, isPublished)).toContain('node_modules/fallchain');
});

test('npm refuses a dsh that is too old', async () => {
  await expect(resolveBeside('0.1.0-rc.7', false)).rejects.toThrow('ERESOLVE');
});

test('engines.dsh, which dsh checks, is the same range', async () => {
  const { engines, peerDependencies } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
  expect(engines.dsh).toBe(peerDependencies['@deepseek-ai/dsh-llm']);
});
