import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { CONTEXT_TOKENS, tinyModel } from './tiny-model.ts';

const PROGRAM = process.env.LLAMA_SERVER ?? 'llama-server';
const SETTINGS =
  `--host 127.0.0.1 --port 0 --offline --no-webui --chat-template chatml --threads 1 --threads-http 4
  --parallel 1 --ctx-size ${CONTEXT_TOKENS} --temp 0`.split(/\s+/);

/** Starts llama.cpp's server on a free loopback port. It has ended when the test has. */
export async function startLlamaServer(onTestFinished) {
  const folder = await mkdtemp(join(tmpdir(), 'fallchain-llama-'));
  await writeFile(join(folder, 'tiny.gguf'), tinyModel());
  const child = spawn(PROGRAM, ['--model', join(folder, 'tiny.gguf'), ...SETTINGS]);
  onTestFinished(() => {
    child.kill('SIGKILL');
    return rm(folder, { recursive: true });
  });
  await once(child, 'spawn').catch((cause) => {
    throw new Error(`Could not start ${PROGRAM}. Install llama.cpp, or name its server in LLAMA_SERVER.`, {
      cause,
    });
  });
  let log = '';
  for (const output of [child.stdout, child.stderr]) output.on('data', (text) => (log += text));
  const url = await vi.waitFor(
    async () => {
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(log)?.[1];
      if (address && (await fetch(`${address}/health`)).ok) return address;
      throw new Error(`The server has not started:\n${log.slice(-2000)}`);
    },
    { timeout: 30_000 },
  );
  const kill = () => {
    child.kill('SIGKILL');
    return once(child, 'exit');
  };
  return { url, kill, freeze: () => child.kill('SIGSTOP'), thaw: () => child.kill('SIGCONT') };
}
