import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** Calls a module's export in a new process, so that no measurement inherits another's heap or compiled code. */
export async function inChild(moduleUrl, name, ...args) {
  const child = fork(fileURLToPath(import.meta.url), { execArgv: ['--expose-gc'] });
  let reply;
  child.on('message', (message) => {
    reply = message;
  });
  child.send({ moduleUrl: String(moduleUrl), name, args });
  const [code] = await once(child, 'close');
  if (!reply) throw new Error(`${name}(${JSON.stringify(args)}) exited with ${code} and no result`);
  return reply.result;
}

if (import.meta.main) {
  process.once('message', async ({ moduleUrl, name, args }) => {
    const result = await (await import(moduleUrl))[name](...args);
    process.send({ result }, () => process.exit(0));
  });
}
