import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Config } from '../../src/config/types.ts';
import { editedConfig } from './read-config.ts';

/** YAML takes about 1.5 ms and 300 kB of memory for each kB, which a running server would feel beyond this. */
const LONGEST_INLINE_TEXT = 16 * 1024;

async function inWorker(text: string, file: string): Promise<Config | Error> {
  const worker = new Worker(new URL(`parse-worker${extname(import.meta.url)}`, import.meta.url), {
    workerData: { text, file },
    // The application's preloads, such as tracing, are not for this thread.
    execArgv: [],
    env: {},
    resourceLimits: { maxYoungGenerationSizeMb: 8 },
  });
  const reply = once(worker, 'message');
  worker.unref();
  const [outcome]: (Config | Error)[] = await reply;
  // Copying between threads gives `providers` a prototype, which it must not have.
  if (!(outcome instanceof Error)) Object.setPrototypeOf(outcome?.providers, null);
  return outcome as Config | Error;
}

/** Parses a large file in a thread of its own, which blocks no call and gives all its memory back. */
export async function parseEdit(text: string, file: string): Promise<Config | Error> {
  if (text.length <= LONGEST_INLINE_TEXT) return editedConfig(text, file);
  // A bundled application has no file to start the thread from.
  return inWorker(text, file).catch(() => editedConfig(text, file));
}
