import { createHash, randomUUID } from 'node:crypto';
import { systemClock } from '../../src/clock.ts';
import { isDrain } from '../../src/health/drain.ts';
import type { HealthRecord } from '../../src/health/store.ts';
import type { Driver } from './driver.ts';
import { keysOf, LONGEST_BENCH_MS, readEntry, type SharedEntry, storedNameOf } from './format.ts';
import { SCRIPT } from './script.ts';

const SCRIPT_SHA = createHash('sha1').update(SCRIPT).digest('hex');

/** What an instance has to tell the fleet about one route. The parts apply in this order. */
export interface Change {
  /** Clears the entry only if it still is one of these failures. */
  clear?: string[] | undefined;
  failure?: { id: string; record: HealthRecord } | undefined;
  /** `ask` is for a turn that is going spare, and `take` for one that the reporter of the failure still has. */
  probe?: 'ask' | 'take' | 'run' | 'end' | undefined;
}

/** How much of the fleet's history an instance has seen. A new epoch means that Redis lost its data. */
export interface Position {
  readonly epoch: string;
  readonly revision: number;
}

export const START: Position = { epoch: '', revision: 0 };

export interface News {
  /** Where changes are announced. */
  channel: string;
  position: Position;
  /** The entries are the first page of everything that Redis holds. */
  isFromStart: boolean;
  hasMore: boolean;
  /** What changed since the position given, and the outcome of each change sent. */
  entries: SharedEntry[];
}

/** Times travel as durations, so that no two clocks need to agree. */
function encode([field, { clear, failure, probe }]: [string, Change]): string {
  if (!failure) return JSON.stringify({ field, clear, probe });
  const now = systemClock.now();
  const { code, strikes, afterOutput, failedAt, until } = failure.record;
  const ageMs = Math.max(Math.round(now - failedAt), 0);
  const leftMs = until === 0 ? undefined : Math.min(Math.round(until - now), LONGEST_BENCH_MS);
  const report = {
    id: failure.id,
    route: storedNameOf(failure.record),
    code,
    strikes,
    afterOutput,
    ageMs,
    leftMs,
  };
  return JSON.stringify({ field, clear, failure: { ...report, isDrain: isDrain(failure.record) }, probe });
}

/** Names a failure without its message, which may quote a password. */
export function reasonOf(error: unknown): string {
  const { code, message, name } = Object(error) as Record<string, unknown>;
  return String(
    code ?? /^[A-Z]{3,}\b/.exec(String(message))?.[0] ?? (name === 'Error' ? 'connection lost' : name),
  );
}

/** One instance's side of the one command that is ever sent to Redis. */
export class Exchange {
  readonly instance = randomUUID();
  readonly #driver: Driver;
  readonly #keys: string[];

  constructor(driver: Driver, prefix: string) {
    this.#driver = driver;
    this.#keys = keysOf(prefix);
  }

  /** A newcomer also takes the leases that are going spare. */
  async send(changes: readonly [string, Change][], from: Position, isNewcomer = false): Promise<News> {
    const head = [this.instance, from.epoch, String(from.revision), isNewcomer ? '1' : '0'];
    const evaluate = (command: 'eval' | 'evalSha', script: string): Promise<unknown> =>
      this.#driver.evaluate(command, script, this.#keys, [...head, ...changes.map(encode)]);
    const reply = await evaluate('evalSha', SCRIPT_SHA).catch((error) =>
      reasonOf(error) === 'NOSCRIPT' ? evaluate('eval', SCRIPT) : Promise.reject(error),
    );
    const now = systemClock.now();
    const [redisNow, channel = '', epoch = '', revision, isFromStart, hasMore, ...pairs] = (
      reply as unknown[]
    ).map(String);
    const entries: SharedEntry[] = [];
    for (let index = 0; index < pairs.length; index += 2) {
      const entry = readEntry(pairs[index] ?? '', pairs[index + 1] ?? '', Number(redisNow), now);
      if (entry) entries.push(entry);
    }
    return {
      channel,
      position: { epoch, revision: Number(revision) },
      isFromStart: isFromStart === '1',
      hasMore: hasMore === '1',
      entries,
    };
  }
}
