import type { Route } from '../chains/route.ts';
import type { RouteHealth } from '../health/health.ts';
import type { RouteState } from '../memory/route-state.ts';
import { orderPool, type PoolInput } from './pool.ts';

export interface Candidate<Target> {
  readonly route: Route<Target>;
  readonly state: RouteState;
  readonly health: RouteHealth;
}

/** A chain, a request and route memory, as a plan reads them. */
export interface PlanInput<Target> extends PoolInput<Target> {
  readonly routes: readonly Route<Target>[];
  /** The call is using the route, or is done with it. */
  isTaken(route: Route<Target>): boolean;
  /** Why the route cannot take this request, if it cannot. */
  misfit(route: Route<Target>): string | undefined;
  candidate(route: Route<Target>, now: number): Candidate<Target>;
}

export interface Plan<Target> {
  /** The first route that can take the request and is neither benched nor drained. */
  readonly healthy: Candidate<Target> | undefined;
  /** The benched and drained routes before it, in the chain's order. */
  readonly passed: Candidate<Target>[] | undefined;
  readonly misfits: [route: Route<Target>, reason: string][] | undefined;
}

/** Reads the chain as far as its first healthy route, so that a long chain costs a healthy call nothing. */
export function plan<Target>(input: PlanInput<Target>, now: number): Plan<Target> {
  let { routes } = input;
  let passed: Plan<Target>['passed'];
  let misfits: Plan<Target>['misfits'];
  for (let at = 0, poolEnd = 0; at < routes.length; at++) {
    const { pool } = (routes[at] as Route<Target>).entry;
    if (pool !== undefined && at >= poolEnd) {
      for (poolEnd = at; routes[poolEnd]?.entry.pool === pool; ) poolEnd++;
      routes = routes.toSpliced(at, poolEnd - at, ...orderPool(routes.slice(at, poolEnd), input, now));
    }
    const route = routes[at] as Route<Target>;
    if (input.isTaken(route)) continue;
    const reason = input.misfit(route);
    if (reason) {
      misfits ??= [];
      misfits.push([route, reason]);
      continue;
    }
    const candidate = input.candidate(route, now);
    if (candidate.health.kind === 'healthy') return { healthy: candidate, passed, misfits };
    passed ??= [];
    passed.push(candidate);
  }
  return { healthy: undefined, passed, misfits };
}

/** With no healthy route left: the benched ones, the soonest to recover first, and then the drained ones. */
export function lastResorts<Target>(passed: readonly Candidate<Target>[]): Candidate<Target>[] {
  const rank = ({ health }: Candidate<Target>): number =>
    health.kind === 'drained' ? Number.MAX_VALUE : (health.record?.until ?? 0);
  return passed.toSorted((a, b) => rank(a) - rank(b));
}
