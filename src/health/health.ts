import type { Route } from '../chains/route.ts';
import type { Policy } from '../config/types.ts';
import type { RouteState } from '../memory/route-state.ts';
import { isLasting, isOutage } from './bench-time.ts';
import { drainKeyOf } from './drain.ts';
import { memoryStore } from './memory-store.ts';
import { type HealthRecord, type HealthStore, isOfTenant } from './store.ts';

/** A success here outranks another instance's failure for this long. */
const FRESH_SUCCESS_MS = 30_000;
/** An instance that has not met a failure itself takes the fleet's word for this long, and then checks once. */
const TRUST_MS = 2_000;
/** A bench that nobody has probed for this long says little about the route. */
const STALE_MS = 300_000;

/** How a route stands for one call. */
export type RouteHealth =
  /** It may have a record that does not bench it. */
  | { readonly kind: 'healthy'; readonly record: HealthRecord | undefined }
  | { readonly kind: 'benched'; readonly record: HealthRecord }
  /** Benched, and due for a probe. Without `needsTurn`, the probe does not wait for the fleet's. */
  | { readonly kind: 'due'; readonly record: HealthRecord; readonly needsTurn: boolean }
  | { readonly kind: 'drained'; readonly record: HealthRecord };

const HEALTHY: RouteHealth = { kind: 'healthy', record: undefined };

/** Whether a bench that is past its time has gone without a probe for so long that it no longer diverts calls. */
export const isStale = (record: HealthRecord, state: RouteState | undefined, now: number): boolean =>
  now - Math.max(record.until, state?.bench?.probedAt ?? 0) > STALE_MS;

/** The provider named a wait, and it is over. */
export const waitedAsTold = ({ code, strikes }: HealthRecord): boolean =>
  code === 'RATE_LIMIT' && strikes === 1;

/** The health records of one store, and what they mean for a call. */
export class Health {
  readonly #shared: HealthStore;
  /** Benches that hold for this instance or this wrapper alone. */
  readonly #local = memoryStore();
  #lastRecovery: { scope: string; at: number } | undefined;

  constructor(store: HealthStore) {
    this.#shared = store;
  }

  of(route: Route<unknown>, state: RouteState, policy: Policy, now: number): RouteHealth {
    for (const key of route.drainKeys) {
      const record = this.#shared.get('', key);
      if (record && now < record.until) return { kind: 'drained', record };
    }
    const record = this.recordOf(state.scope, route);
    if (!record) return HEALTHY;
    if (record.until === 0) return { kind: 'healthy', record };
    if (policy.revertPolicy === 'never') return { kind: 'benched', record };
    const isOver = now >= record.until;
    if (policy.recovery === 'timer') return { kind: isOver ? 'healthy' : 'benched', record };
    if (policy.recovery === 'adaptive' && isOutage(record.code)) {
      const { failure, succeededAt, bench } = state;
      if (!failure && now - succeededAt < FRESH_SUCCESS_MS) return { kind: 'healthy', record };
      if (!failure && bench && bench.probedAt === undefined && now - bench.since >= TRUST_MS)
        return { kind: 'due', record, needsTurn: false };
      if (now < (bench?.nextProbeAt ?? 0)) return { kind: 'benched', record };
      // Routes that fail together often share a cause, so one's recovery is a reason to probe the rest.
      const recovery = this.#lastRecovery;
      if (recovery?.scope === record.scope && record.failedAt < recovery.at)
        return { kind: 'due', record, needsTurn: true };
    }
    return isOver ? { kind: 'due', record, needsTurn: true } : { kind: 'benched', record };
  }

  recordOf(scope: string, route: Route<unknown>): HealthRecord | undefined {
    return this.#local.get(scope, route.instanceId ?? route.id) ?? this.#shared.get(scope, route.id);
  }

  /** Takes the turn to probe, and returns the function that gives it back. */
  claimProbe(record: HealthRecord): (() => void) | undefined {
    return this.#storeOf(record).claimProbe(record);
  }

  /** `isOwnTrouble`: the route works for other instances, so the fleet is not told. */
  write(
    route: Route<unknown>,
    fields: Omit<HealthRecord, 'routeId' | 'route'>,
    prior: HealthRecord | undefined,
    isOwnTrouble: boolean,
  ): void {
    // Where a key cannot be read, another wrapper with the same route id may have another.
    const isLocal =
      isOwnTrouble ||
      (route.instanceId !== undefined && isLasting(fields.code)) ||
      (prior !== undefined && prior.until > 0 && this.#storeOf(prior) === this.#local);
    const routeId = (isLocal && route.instanceId) || route.id;
    if (prior && !isLocal) this.#local.delete(prior.scope, prior.routeId);
    (isLocal ? this.#local : this.#shared).set({ ...fields, routeId, route: route.name });
  }

  clear(record: HealthRecord, now: number): void {
    this.#storeOf(record).delete(record.scope, record.routeId);
    if (record.until > 0 && isOutage(record.code)) this.#lastRecovery = { scope: record.scope, at: now };
  }

  drain(route: string, until: number, now: number): void {
    const routeId = drainKeyOf(route);
    // A fleet keeps the longer of two benches, and an operator may want a shorter one.
    this.#shared.delete('', routeId);
    const record = { scope: '', routeId, route, strikes: 1, failedAt: now, until, afterOutput: false };
    this.#shared.set({ ...record, code: 'UNKNOWN' });
  }

  records(scope: string | undefined): HealthRecord[] {
    return [...this.#shared.records(scope), ...this.#local.records(scope)].filter(
      (record) => scope === undefined || isOfTenant(record.scope, scope),
    );
  }

  reset(scope: string | undefined): void {
    for (const record of this.records(scope)) this.#storeOf(record).delete(record.scope, record.routeId);
  }

  #storeOf(record: HealthRecord): HealthStore {
    return this.#local.get(record.scope, record.routeId) === record ? this.#local : this.#shared;
  }
}
