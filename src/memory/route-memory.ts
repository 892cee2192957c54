import QuickLRU from 'quick-lru';
import type { Clock } from '../clock.ts';
import { digest } from '../digest.ts';
import { Health } from '../health/health.ts';
import { scopedKey } from '../health/memory-store.ts';
import { type HealthStore, isOfTenant } from '../health/store.ts';
import { ALL_SCOPES, RouteState, RouteStats } from './route-state.ts';

/** Each cache keeps at least this many of the latest, and at most twice as many. */
const ROUTES_KEPT = 1_000;
const STATES_KEPT = 5_000;
const NAMES_KEPT = 100;
const LONGEST_SCOPE = 128;

/** Bounds the memory that one tenant's name can take. */
export const boundedScope = (scope: string): string =>
  scope.length > LONGEST_SCOPE || scope === ALL_SCOPES ? `sha256:${digest(scope)}` : scope;

/** All that has been learned about routes. Everything that shares a store shares one. */
export class RouteMemory {
  readonly clock: Clock;
  readonly health: Health;
  /** The probes that are running, some of which have outlived their calls. */
  readonly probes: Set<{ cancel(): void; closeIfDropped(now: number): boolean }> = new Set();
  /** When a caller was last known to be waiting on any route. */
  busyAt = 0;
  readonly #stats = new QuickLRU<string, RouteStats>({ maxSize: ROUTES_KEPT });
  readonly #states = new QuickLRU<string, RouteState>({ maxSize: STATES_KEPT });
  readonly #withheld = new Set<string>();

  static of(store: HealthStore, clock: Clock): RouteMemory {
    store.memory ??= new RouteMemory(store, clock);
    return store.memory;
  }

  private constructor(store: HealthStore, clock: Clock) {
    this.clock = clock;
    this.health = new Health(store);
  }

  statsOf(routeId: string): RouteStats {
    let stats = this.#stats.get(routeId);
    if (!stats) {
      stats = new RouteStats(this.clock.random());
      this.#stats.set(routeId, stats);
    }
    return stats;
  }

  stateOf(scope: string, routeId: string): RouteState {
    const stats = this.statsOf(routeId);
    let state = this.peek(scope, routeId);
    if (state?.stats !== stats) {
      state = new RouteState(scope, stats);
      this.#states.set(scopedKey(scope, routeId), state);
    }
    return state;
  }

  peek(scope: string, routeId: string): RouteState | undefined {
    if (scope === ALL_SCOPES) return this.#stats.peek(routeId)?.allScopes;
    return this.#states.get(scopedKey(scope, routeId));
  }

  /** Those of these header names that the user has not yet been told are withheld. */
  newlyWithheld(names: readonly string[]): string[] {
    const known = this.#withheld;
    return names.filter((name) => known.size < NAMES_KEPT && !known.has(name) && known.add(name));
  }

  /** Forgets one scope, or all. A route's speed is kept. `*` is how `status` shows a bench for all tenants. */
  reset(scope: string | undefined): void {
    const wanted = scope === '*' ? ALL_SCOPES : scope && boundedScope(scope);
    this.health.reset(wanted);
    for (const [key, state] of [...this.#states])
      if (wanted === undefined || isOfTenant(state.scope, wanted)) this.#states.delete(key);
    for (const stats of this.#stats.values()) {
      if (wanted === undefined || wanted === ALL_SCOPES) stats.allScopes = undefined;
      if (!wanted) Object.assign(stats, { limits: undefined, spentUntil: 0 });
    }
  }
}
