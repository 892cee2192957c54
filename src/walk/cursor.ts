import type { Chain } from '../chains/chain.ts';
import type { Route } from '../chains/route.ts';
import type { RouteList } from '../chains/route-list.ts';
import type { Candidate } from '../events.ts';
import { boundedScope, type Ticket } from '../health/health.ts';
import type { HealthRecord } from '../health/store.ts';
import { HistoryPlanner } from '../history/planner.ts';
import { credentialOwner } from './credentials.ts';
import { knownAdjustments } from './learned-limits.ts';
import type { WalkRequest } from './request.ts';
import type { Visit } from './visit.ts';

const NO_REPAIRS: readonly never[] = [];

/** The declared one, not a time slot's: whose an unstamped turn is must not change with the hour. */
function firstEntry<Target>(chain: Chain<Target>, routeList: RouteList<Target>): Route<Target> {
  const { entries, timeSlots } = chain.spec();
  const declared = timeSlots.length > 0 ? chain.binder.routeList(entries).routes[0] : undefined;
  return declared ?? (routeList.routes[0] as Route<Target>);
}

/** One request's position in its chain. It picks each route at the last moment, from the latest health. */
export class Cursor<Target> {
  /** The benched routes that the latest pick went past. */
  passedOver: { route: Route<Target>; record: HealthRecord }[] | undefined;
  /** The routes that this request is done with, and why. */
  ruledOut: Map<Route<Target>, string> | undefined;
  readonly routeList: RouteList<Target>;
  readonly fitter: HistoryPlanner<Target> | undefined;
  readonly #chain: Chain<Target>;
  readonly #request: WalkRequest<Target, never>;
  readonly #scope: string;
  readonly #ownsCredentials: ((route: Route<Target>) => boolean) | undefined;
  #windowTooSmall = 0;

  constructor(chain: Chain<Target>, routeList: RouteList<Target>, request: WalkRequest<Target, never>) {
    const { scope } = chain.fallbacks.options;
    this.routeList = routeList;
    this.#chain = chain;
    this.#request = request;
    this.#scope = boundedScope(
      String(request.scope ?? (typeof scope === 'function' ? scope() : scope) ?? ''),
    );
    this.#ownsCredentials =
      request.credentials && credentialOwner(chain, routeList.routes, request.credentials);
    const { config, store } = chain.fallbacks;
    if (request.history && config.policy.fitHistory)
      this.fitter = new HistoryPlanner(request.history, firstEntry(chain, routeList), store);
  }

  /** The first healthy route left; failing that, the benched one that recovers soonest. */
  next(now: number): Visit<Target> | undefined {
    this.passedOver = undefined;
    for (const route of this.routeList.routes) {
      if (this.ruledOut?.has(route)) continue;
      const misfit = this.#misfit(route);
      if (misfit) {
        this.ruleOut(route, misfit);
        continue;
      }
      const admission = this.#chain.fallbacks.health.admit(this.#scopeOf(route), route, now);
      if ('seen' in admission) return this.#visit(route, admission);
      this.passedOver ??= [];
      this.passedOver.push({ route, record: admission });
    }
    const soonest = this.passedOver?.sort((a, b) => a.record.until - b.record.until).shift();
    if (!soonest) return undefined;
    return this.#visit(soonest.route, {
      scope: soonest.record.scope,
      route: soonest.route,
      seen: soonest.record,
    });
  }

  ruleOut(route: Route<Target>, reason: string): void {
    this.ruledOut ??= new Map();
    this.ruledOut.set(route, reason);
  }

  /** The prompt overflowed this route, so it overflows every window that is no larger. */
  noteOverflow(route: Route<Target>): void {
    this.#windowTooSmall = Math.max(this.#windowTooSmall, route.contextWindow ?? 0);
  }

  candidates(): Candidate[] {
    const candidates = this.routeList.routes.map((route): Candidate => {
      const benched = this.passedOver?.find((passed) => passed.route === route);
      const skipped = this.ruledOut?.get(route) ?? (benched && `benched: ${benched.record.code}`);
      return skipped ? { route: route.name, skipped } : { route: route.name };
    });
    return [...candidates, ...this.routeList.excluded];
  }

  #misfit(route: Route<Target>): string | undefined {
    const tooSmall = route.contextWindow !== undefined && route.contextWindow <= this.#windowTooSmall;
    if (tooSmall) return 'context window too small';
    return this.#request.misfit?.(route, true) ?? this.fitter?.misfit(route, this.routeList.routes);
  }

  /** A call with its own credentials has its own health, so it neither benches nor avoids the operator's. */
  #scopeOf(route: Route<Target>): string {
    if (!this.#ownsCredentials?.(route)) return this.#scope;
    return `${this.#scope}/credentials:${this.#request.credentials?.fingerprint}`;
  }

  #visit(route: Route<Target>, ticket: Ticket): Visit<Target> {
    const adjustments = knownAdjustments(this.#chain.fallbacks.store, route, this.#request);
    const sendsCredentials = this.#ownsCredentials?.(route) ?? false;
    const fitting = this.fitter?.fittingFor(route);
    return { route, ticket, sendsCredentials, adjustments, fitting, repaired: NO_REPAIRS, retries: 0 };
  }
}
