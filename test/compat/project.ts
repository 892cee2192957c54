import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { emptyProject, packTarball, run } from '../support/installed-package.ts';

/** Nothing that runs here may report to its maker or look for an update. */
const OFFLINE = {
  DO_NOT_TRACK: '1',
  DENO_NO_UPDATE_CHECK: '1',
  LANGSMITH_TRACING: 'false',
  MASTRA_AUTO_REFRESH_PROVIDERS: 'false',
  MASTRA_OFFLINE: '1',
  MASTRA_TELEMETRY_DISABLED: '1',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
};

let tarball;

/** A user's project for the tests of this suite. No flag lets npm pass over a conflict of peers. */
export function projectWith(packages) {
  const project = { dir: '' };
  beforeAll(async () => {
    tarball ??= packTarball();
    project.dir = await emptyProject();
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
    await run('npm', ['install', await tarball, ...packages, '@types/node@24', ...flags], {
      cwd: project.dir,
    });
    await cp(join(import.meta.dirname, 'programs'), project.dir, { recursive: true });
  });
  afterAll(() => rm(project.dir, { recursive: true }));
  return project;
}

/** For a child process in the project, which gets none of this process's variables. */
export const optionsIn = ({ dir }, env = {}) => ({
  cwd: dir,
  env: { ...OFFLINE, HOME: dir, ...env },
  timeout: 100_000,
});

/** Runs a program on Node. It must exit by itself. */
export const runIn = (project, args, env = {}) => run(process.execPath, args, optionsIn(project, env));
