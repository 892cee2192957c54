import { cp } from 'node:fs/promises';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { installPackage, ROOT, run, tempDir } from '../support/installed-package.ts';
import { runSnippet } from './run-snippet.ts';
import { snippetsOf } from './snippets.ts';

test('installed from a git URL, the README’s first snippet fails over', { timeout: 600_000 }, async ({
  skip,
}) => {
  skip(
    !process.env.FALLCHAIN_GIT_INSTALL,
    'it installs the whole toolchain again; set FALLCHAIN_GIT_INSTALL=1',
  );
  const cwd = await tempDir();
  const filter = (path) => !['node_modules', 'dist', '.git'].includes(basename(path));
  await cp(ROOT, cwd, { recursive: true, filter });
  await run('git', ['init', '--quiet'], { cwd });
  await run('git', ['add', '.'], { cwd });
  await run('git', ['-c', 'user.name=test', '-c', 'user.email=', 'commit', '--quiet', '-m', 'Copy'], { cwd });

  const project = await installPackage(['ai', '@ai-sdk'], `git+${pathToFileURL(cwd)}`);
  const { stdout } = await runSnippet(project, snippetsOf('README.md')[0], 'claude-sonnet-5');
  expect(stdout).toBe('Answer from gpt-5-mini.\n');
});
