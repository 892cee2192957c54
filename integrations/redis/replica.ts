import { randomUUID } from 'node:crypto';
import QuickLRU from 'quick-lru';
import { systemClock } from '../../src/clock.ts';
import { memoryStore } from '../../src/health/memory-store.ts';
import { type HealthRecord, SAME_EVENT_MS } from '../../src/health/store.ts';
import { hashScope, type Lease, RETENTION_MS, type SharedEntry, type SharedFailure } from './format.ts';

const SCOPES_KEPT = 10_000;

/** A record under its hashed scope, with its standing in the fleet. */
export interface Copy extends HealthRecord {
  /** Names this failure in every process. */
  id: string;
  /** The failure that Redis held when this one was booked. */
  baseId: string;
  /** What Health is given. It is made once, since Health compares records by identity. */
  named: HealthRecord | undefined;
  lease: Lease | undefined;
  /** From then on, using the record keeps it in Redis. */
  renewAt: number;
}

function recordOf(from: Omit<HealthRecord, 'scope'>, scope: string): HealthRecord {
  const { routeId, route, code, strikes, failedAt, until, afterOutput } = from;
  return { scope, routeId, route, code, strikes, failedAt, until, afterOutput };
}

/** An outage shows on several instances at once, and Redis keeps the first report of it. */
const isSameEvent = (held: Copy, failure: SharedFailure): boolean =>
  held.until === 0 &&
  failure.until === 0 &&
  held.afterOutput === failure.afterOutput &&
  Math.abs(held.failedAt - failure.failedAt) < SAME_EVENT_MS;

export const renewalOf = (until: number): number => Math.max(until, systemClock.now()) + RETENTION_MS / 2;

/** This process's copy of the fleet's health. */
export class Replica {
  readonly #memory = memoryStore();
  readonly #hashes = new QuickLRU<string, string>({ maxSize: SCOPES_KEPT });
  /** Until the first failure, a request costs no hashing. */
  #isUntouched = true;

  find(scope: string, routeId: string): Copy | undefined {
    return this.#isUntouched ? undefined : this.findHashed(this.#hash(scope), routeId);
  }

  findHashed(hashedScope: string, routeId: string): Copy | undefined {
    return this.#memory.get(hashedScope, routeId) as Copy | undefined;
  }

  copies(): Iterable<Copy> {
    return this.#memory.records() as Iterable<Copy>;
  }

  name(copy: Copy, scope: string): HealthRecord {
    copy.named ??= recordOf(copy, scope);
    return copy.named;
  }

  /** A tenant that this process has not been asked about goes by its hash. */
  *records(scope?: string): Iterable<HealthRecord> {
    const wanted = scope === undefined ? undefined : this.#hash(scope);
    for (const copy of this.copies()) {
      if (scope !== undefined && copy.scope === wanted) this.name(copy, scope);
      yield copy.named ?? recordOf(copy, copy.scope);
    }
  }

  book(record: HealthRecord): Copy {
    const scope = this.#hash(record.scope);
    const id = randomUUID();
    const baseId = this.findHashed(scope, record.routeId)?.baseId ?? id;
    const renewAt = renewalOf(record.until);
    return this.#keep({ ...record, scope, id, baseId, named: record, lease: undefined, renewAt });
  }

  /** Takes the fleet's word. A failure that is already here stays the same object. */
  adopt({ scope, routeId, failure }: SharedEntry): void {
    if (!failure) {
      this.#memory.delete(scope, routeId);
      return;
    }
    const { id, lease, expiresAt } = failure;
    const standing = { id, baseId: id, lease, renewAt: expiresAt - RETENTION_MS / 2 };
    const held = this.findHashed(scope, routeId);
    if (held && (held.id === id || isSameEvent(held, failure))) {
      Object.assign(held, standing);
      return;
    }
    const record = recordOf({ ...failure, routeId }, scope);
    this.#keep({ ...record, ...standing, named: held?.named && recordOf(record, held.named.scope) });
  }

  remove(copy: Copy): void {
    this.#memory.delete(copy.scope, copy.routeId);
  }

  claimProbe(copy: Copy): (() => void) | undefined {
    return this.#memory.claimProbe(copy);
  }

  #keep(copy: Copy): Copy {
    this.#memory.set(copy);
    this.#isUntouched = false;
    return copy;
  }

  #hash(scope: string): string {
    let hashed = scope && this.#hashes.get(scope);
    if (hashed === undefined) {
      hashed = hashScope(scope);
      this.#hashes.set(scope, hashed);
    }
    return hashed;
  }
}
