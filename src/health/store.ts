import type { FailureCode } from '../classify/types.ts';
import type { Logger } from '../logger.ts';
import type { RouteMemory } from '../memory/route-memory.ts';

/**
 * What is known against one route in one scope; a healthy route has no record. Records are never changed in
 * place: an attempt tells that nothing happened since it began by finding the same object.
 */
export interface HealthRecord {
  readonly scope: string;
  readonly routeId: string;
  /** `provider/model` */
  readonly route: string;
  readonly code: FailureCode;
  /** Failures in a row. */
  readonly strikes: number;
  readonly failedAt: number;
  /** The end of the bench in epoch milliseconds, or 0 after a failure that benched nothing. */
  readonly until: number;
  /** The route broke off mid-answer, so only a whole answer clears it. */
  readonly afterOutput: boolean;
}

/** Failures this close together, of overlapping attempts or on different instances, are one event. */
export const SAME_EVENT_MS = 1_000;

/** A probe that has not ended by then loses its slot. */
export const PROBE_TIMEOUT_MS = 30_000;

/** Every method answers at once from memory; a shared store replicates in the background. */
export interface HealthStore {
  get(scope: string, routeId: string): HealthRecord | undefined;
  set(record: HealthRecord): void;
  delete(scope: string, routeId: string): void;
  /** Every record. A store that knows other instances' tenants only by hash can name those of `scope`. */
  records(scope?: string): Iterable<HealthRecord>;
  /** Takes the route's one probe slot and returns the function that frees it, or undefined if it is taken. */
  claimProbe(record: HealthRecord): (() => void) | undefined;
  /** Defined only while a new store is still loading; requests await it. It must never reject. */
  readonly loading?: Promise<void> | undefined;
  /** What this process has learned beside health. It is kept here so that whatever shares the store shares it. */
  memory?: RouteMemory;
  /** Resolves once the other instances can know all that this one has learned. */
  flush?(): Promise<unknown>;
  /** Gives the store somewhere to report its own trouble. */
  attach?(logger: Logger): void;
}

/** A call with its own key has its own health, so it neither benches nor avoids the operator's. */
export const scopeOfKey = (scope: string, fingerprint: string): string =>
  `${scope}/credentials:${fingerprint}`;

export const isOfTenant = (scope: string, tenant: string): boolean =>
  scope === tenant || (tenant !== '' && scope.startsWith(scopeOfKey(tenant, '')));
