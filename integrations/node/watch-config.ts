import { unwatchFile, watchFile } from 'node:fs';
import type { Config } from '../../src/config/types.ts';
import { parseEdit } from './parse-edit.ts';
import { readText } from './read-config.ts';

const POLL_MS = 200;
const REST_MS = 100;
/** A file that is gone, broken or shorter than before may be in the middle of being saved. */
const DOUBTFUL_REST_MS = 1000;

export interface ConfigListener {
  onConfig(config: Config): void;
  onError(error: Error): void;
}

type Reading = string | Error;

const isSame = (a: Reading | undefined, b: Reading): boolean =>
  typeof a === typeof b && String(a) === String(b);

/**
 * Reports each change to a file once it has come to rest, and returns a function that stops watching.
 * Polling the path, unlike watching an inode, follows renames, re-creation and swapped symlinks.
 */
export function watchConfig(file: string, loadedText: string, listener: ConfigListener): () => void {
  let reported: Reading = loadedText;
  let goodLength = loadedText.length;
  let timer: NodeJS.Timeout | undefined;
  let turn = 0;

  function lookAfter(delayMs: number, earlier?: { reading: Reading; outcome: Config | Error }): void {
    const ownTurn = ++turn;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const reading = await readText(file).catch((error: Error) => error);
      if (ownTurn !== turn || isSame(reported, reading)) return;
      if (earlier && isSame(earlier.reading, reading)) return report(reading, earlier.outcome);
      const outcome = typeof reading === 'string' ? await parseEdit(reading, file) : reading;
      if (ownTurn !== turn) return;
      const isDoubtful = outcome instanceof Error || String(reading).length < goodLength;
      lookAfter(isDoubtful ? DOUBTFUL_REST_MS : REST_MS, { reading, outcome });
    }, delayMs).unref();
  }

  function report(reading: Reading, outcome: Config | Error): void {
    reported = reading;
    try {
      if (outcome instanceof Error) throw outcome;
      listener.onConfig(outcome);
      goodLength = String(reading).length;
    } catch (error) {
      listener.onError(error as Error);
    }
  }

  const onChange = (): void => lookAfter(0);
  watchFile(file, { persistent: false, interval: POLL_MS }, onChange);
  // An edit made between loading and the first poll raises no event.
  lookAfter(POLL_MS);
  return () => {
    turn++;
    clearTimeout(timer);
    unwatchFile(file, onChange);
  };
}
