/** Serves a module with a default `{ fetch }` on each runtime, on loopback. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { globSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { build } from 'esbuild';
import { vi } from 'vitest';
import { optionsIn } from './project.ts';

/** The makers ship each binary in a package for its platform, so no install script has to run. */
const binary = ({ dir }, pattern) => globSync(join(dir, 'node_modules', pattern))[0];

const COMMANDS = {
  async Bun(project, file, port) {
    const entry = `import app from './${file}'; export default { ...app, hostname: '127.0.0.1', port: ${port} };`;
    await writeFile(join(project.dir, 'bun-entry.ts'), entry);
    return [binary(project, '@oven/bun-*/bin/bun'), '--no-install', 'bun-entry.ts'];
  },
  Deno: (project, file, port) => [
    binary(project, '@deno/*/deno'),
    'serve',
    '--cached-only',
    '--allow-env',
    // LangSmith's client looks for its settings there, with tracing off too.
    '--allow-sys=homedir',
    '--allow-net=127.0.0.1',
    '--host=127.0.0.1',
    `--port=${port}`,
    file,
  ],
  async workerd(project, file, port, env) {
    await build({
      absWorkingDir: project.dir,
      entryPoints: [file],
      outfile: 'worker.js',
      bundle: true,
      format: 'esm',
      conditions: ['workerd', 'worker', 'browser'],
    });
    const bindings = Object.entries(env).map(([name, text]) => `(name = "${name}", text = "${text}")`);
    const config = `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (
        services = [
          (name = "main", worker = (
            modules = [(name = "worker.js", esModule = embed "worker.js")],
            compatibilityDate = "2025-09-15",
            compatibilityFlags = [${bindings.length > 0 ? '"nodejs_compat"' : ''}],
            bindings = [${bindings}])),
          (name = "internet", network = (allow = ["127.0.0.1/32"]))],
        sockets = [(name = "http", address = "127.0.0.1:${port}", http = (), service = "main")]);`;
    await writeFile(join(project.dir, 'worker.capnp'), config);
    return [binary(project, '@cloudflare/workerd-*/bin/workerd'), 'serve', 'worker.capnp'];
  },
};

export const RUNTIMES = Object.keys(COMMANDS);

async function freePort() {
  await using server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server.address().port;
}

/** On workerd, only a server that is given variables gets Node's APIs. */
export async function serve(runtime, project, file, env = {}) {
  const port = await freePort();
  const [command, ...args] = await COMMANDS[runtime](project, file, port, env);
  const child = spawn(command, args, { ...optionsIn(project, env), stdio: ['ignore', 'ignore', 'pipe'] });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (data) => {
    log += data;
  });
  const isListening = async () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  };
  await vi.waitUntil(() => child.exitCode !== null || isListening(), { timeout: 60_000 });
  if (child.exitCode !== null) throw new Error(`${runtime} did not start: ${log}`);

  return {
    async post(body) {
      const response = await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body });
      if (!response.ok) throw new Error(`${runtime} answered ${response.status}: ${log}`);
      return response.text();
    },
    async [Symbol.asyncDispose]() {
      child.kill('SIGKILL');
      await closed;
    },
  };
}
