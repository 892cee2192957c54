import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const SERVER_BINARY = process.env.FALLCHAIN_REDIS_SERVER || 'redis-server';

export const hasServer = () => spawnSync(SERVER_BINARY, ['--version']).status === 0;

export async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address();
  await new Promise((resolve) => listener.close(resolve));
  return port;
}

/** Sentinels and cluster nodes write to their folder, so each run has a new one. */
function launch(port, flags, config) {
  const folder = mkdtempSync(join(tmpdir(), 'fallchain-redis-'));
  const file = join(folder, 'redis.conf');
  writeFileSync(file, `port ${port}\nbind 127.0.0.1\n${config}\n`);
  const child = spawn(SERVER_BINARY, [file, ...flags], { cwd: folder });
  child.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return new Promise((resolve, reject) => {
    let log = '';
    child.stdout.on('data', (chunk) => {
      log += chunk;
      if (/ready to accept connections|\+monitor/i.test(log)) resolve(child);
    });
    child.once('error', reject);
    child.once('exit', () => reject(new Error(`${SERVER_BINARY} did not start:\n${log}`)));
  });
}

/** A real server on a free loopback port. It stores nothing, so a restart empties it. */
export async function startRedis(flags = [], configFor = (_port) => 'save ""') {
  const port = await freePort();
  let child = await launch(port, flags, configFor(port));
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    freeze: () => child.kill('SIGSTOP'),
    thaw: () => child.kill('SIGCONT'),
    async kill() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
    async restart() {
      child = await launch(port, flags, configFor(port));
    },
  };
}
