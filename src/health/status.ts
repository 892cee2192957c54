import type { FailureCode } from '../classify/types.ts';
import { wallTime } from '../clock.ts';
import type { Policy } from '../config/types.ts';
import type { RouteMemory } from '../memory/route-memory.ts';
import { ALL_SCOPES } from '../memory/route-state.ts';
import { isDrain } from './drain.ts';
import { isStale, waitedAsTold } from './health.ts';
import type { HealthRecord } from './store.ts';

export interface BenchedRoute {
  /** `provider/model`, and `#id` if it has one. */
  route: string;
  routeId: string;
  /** The tenant; empty by default, and `*` for a bench that holds for all. */
  scope: string;
  code: FailureCode | 'DRAINED';
  strikes: number;
  /**
   * Epoch milliseconds; `Infinity` under `revertPolicy: never`. Under `adaptive` it is when the route is next
   * probed, and may have passed.
   */
  until: number;
}

/** The routes that calls are being kept from. */
export function benchedRoutes(
  memory: RouteMemory,
  policy: Policy,
  scope: string | undefined,
): BenchedRoute[] {
  const now = memory.clock.now();
  const isForEver = (record: HealthRecord): boolean => policy.revertPolicy === 'never' && !isDrain(record);
  const awaitsProbe = (record: HealthRecord): boolean =>
    policy.recovery === 'adaptive' &&
    !isDrain(record) &&
    !waitedAsTold(record) &&
    !isStale(record, memory.peek(record.scope, record.routeId), now);
  const drains = scope ? memory.health.records('').filter(isDrain) : [];
  const forAll = scope === undefined ? [] : memory.health.records(ALL_SCOPES);
  return [...drains, ...forAll, ...memory.health.records(scope)]
    .filter((record) => record.until > 0 && (now < record.until || isForEver(record) || awaitsProbe(record)))
    .map((record) => ({
      route: record.route,
      routeId: record.routeId,
      scope: record.scope === ALL_SCOPES ? '*' : record.scope,
      code: isDrain(record) ? 'DRAINED' : record.code,
      strikes: record.strikes,
      until: isForEver(record) ? Infinity : wallTime(memory.clock, record.until),
    }));
}
