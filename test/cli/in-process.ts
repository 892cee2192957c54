import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { installedCli } from './support.ts';

export const FULL = Boolean(process.env.FALLCHAIN_FULL);

let runs = 0;

async function runInProcess(cwd, args) {
  const output = { stdout: '', stderr: '' };
  const write = (stream, text) => {
    output[stream] += text;
    return true;
  };
  const spies = [
    vi.spyOn(process.stdout, 'on').mockReturnThis(),
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => write('stdout', text)),
    vi.spyOn(process.stderr, 'write').mockImplementation((text) => write('stderr', text)),
    vi.spyOn(console, 'error').mockImplementation((line) => write('stderr', `${line}\n`)),
  ];
  const [argv, home] = [process.argv, process.cwd()];
  process.argv = [process.execPath, 'fallchain', ...args];
  process.chdir(cwd);
  try {
    // The command runs when its module is loaded, and a new query loads that one module again.
    await import(/* @vite-ignore */ `${join(import.meta.dirname, '../../cli/main.ts')}?run=${++runs}`);
    return { code: process.exitCode ?? 0, ...output };
  } finally {
    Object.assign(process, { argv, exitCode: undefined });
    process.chdir(home);
    for (const spy of spies) spy.mockRestore();
  }
}

async function inProcess(config = undefined, variables = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'fallchain-cli-'));
  const text = typeof config === 'object' ? JSON.stringify(config) : config;
  if (text !== undefined) writeFileSync(join(cwd, 'fallbacks.yaml'), text);
  for (const [name, value] of Object.entries({ TZ: 'UTC', FORCE_COLOR: undefined, ...variables }))
    vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(cwd, { recursive: true });
  });
  const cli = (...args) => runInProcess(cwd, args);
  async function json(...args) {
    const { code, stdout } = await cli(...args, '--json');
    return { code, ...JSON.parse(stdout) };
  }
  return { cwd, cli, json };
}

/** The installed command in a full run. Otherwise it runs in this process, which is far quicker. */
export const commandUnderTest = () => (FULL ? installedCli() : inProcess);
