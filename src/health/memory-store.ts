import QuickLRU from 'quick-lru';
import { systemClock } from '../clock.ts';
import { type HealthRecord, type HealthStore, PROBE_TIMEOUT_MS } from './store.ts';

/** The cache keeps at least this many of the latest records, and at most twice as many. */
const RECORDS_KEPT = 25_000;

interface Cell {
  record: HealthRecord;
  probe?: { expiresAt: number };
}

/** The default scope's key is the route id itself, which saves building a string on each call. */
export const scopedKey = (scope: string, routeId: string): string =>
  scope === '' ? routeId : `\n${scope.length}:${scope}${routeId}`;

class MemoryStore implements HealthStore {
  // Made on the first failure, so that a wrapper that never meets one pays nothing.
  #cells: QuickLRU<string, Cell> | undefined;

  get(scope: string, routeId: string): HealthRecord | undefined {
    return this.#cells?.get(scopedKey(scope, routeId))?.record;
  }

  set(record: HealthRecord): void {
    this.#cells ??= new QuickLRU({ maxSize: RECORDS_KEPT });
    const key = scopedKey(record.scope, record.routeId);
    this.#cells.set(key, Object.assign(this.#cells.peek(key) ?? {}, { record }));
  }

  delete(scope: string, routeId: string): void {
    this.#cells?.delete(scopedKey(scope, routeId));
  }

  *records(): Iterable<HealthRecord> {
    for (const cell of this.#cells?.values() ?? []) yield cell.record;
  }

  claimProbe(record: HealthRecord): (() => void) | undefined {
    const cell = this.#cells?.peek(scopedKey(record.scope, record.routeId));
    const now = systemClock.now();
    if (!cell || (cell.probe && cell.probe.expiresAt > now)) return undefined;
    const probe = { expiresAt: now + PROBE_TIMEOUT_MS };
    cell.probe = probe;
    return () => {
      if (cell.probe === probe) cell.probe = undefined;
    };
  }
}

/** Health in this process. Give one to several wrappers to make them share it. */
export function memoryStore(): HealthStore {
  return new MemoryStore();
}
