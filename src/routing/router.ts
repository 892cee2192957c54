import type { Route } from '../chains/route.ts';
import type { RouteList } from '../chains/route-list.ts';
import type { Diagnosis } from '../classify/types.ts';
import type { Candidate as ListedCandidate } from '../events.ts';
import { isStale, waitedAsTold } from '../health/health.ts';
import { scopeOfKey } from '../health/store.ts';
import { HistoryPlanner } from '../history/planner.ts';
import { Lease } from '../memory/lease.ts';
import { boundedScope } from '../memory/route-memory.ts';
import type { RouteStats } from '../memory/route-state.ts';
import type { AttemptPlan, Resume } from '../walk/attempt-plan.ts';
import type { Call } from '../walk/call.ts';
import { adjustmentsFor } from '../walk/repairs.ts';
import { Origins } from './origins.ts';
import { type Candidate, lastResorts, type PlanInput, plan } from './plan.ts';
import { addLoad } from './pool.ts';

const NONE: readonly never[] = [];
const MOST_PROBES = 2;
/** After this many probes in a row that were cut short, copies are taken not to work here. */
const MOST_CUT_SHORT = 3;

/** The next attempt, and the probes that start beside it. */
export interface Choice<Target> {
  readonly plan: AttemptPlan<Target>;
  readonly probes: readonly AttemptPlan<Target>[];
}

/** One call's position in its chain. It picks each route at the last moment, from the latest health. */
export class Router<Target> implements PlanInput<Target> {
  readonly routes: readonly Route<Target>[];
  readonly affinity: string | undefined;
  readonly origins: Origins<Target>;
  readonly history: HistoryPlanner<Target> | undefined;
  /** The benched and drained routes that the latest pick went past. */
  passed: readonly Candidate<Target>[] | undefined;
  /** The routes that this call is done with, and why. */
  ruledOut: Map<Route<Target>, string> | undefined;
  readonly #call: Call<Target>;
  readonly #list: RouteList<Target>;
  readonly #scope: string;
  #started = 0;
  #overtaken: readonly Route<Target>[] = NONE;
  #windowTooSmall = 0;

  constructor(call: Call<Target>, list: RouteList<Target>) {
    const { chain, request, policy } = call;
    const { scope } = chain.fallbacks.options;
    const { entries, timeSlots } = chain.spec();
    this.#call = call;
    this.#list = list;
    this.routes = list.routes;
    this.affinity = request.affinity === undefined ? undefined : String(request.affinity);
    // The declared one, not a time slot's: whose an unstamped turn or a header is must not change with the hour.
    const declared = timeSlots.length > 0 ? chain.binder.routeList(entries).routes[0] : undefined;
    const firstEntry = declared ?? (list.routes[0] as Route<Target>);
    this.#scope = boundedScope(
      String(request.scope ?? (typeof scope === 'function' ? scope() : scope) ?? ''),
    );
    this.origins = new Origins(chain, list.routes, firstEntry, request);
    if (request.history && policy.fitHistory) this.history = new HistoryPlanner(request.history, firstEntry);
  }

  /** The first healthy route left, or a benched one whose probe this call must be; failing that, a last resort. */
  next(now: number, resume?: Resume): Choice<Target> | undefined {
    if (this.#started > this.#call.policy.maxSwitchesPerStep) return undefined;
    const { healthy, passed } = this.#plan(now);
    if (!passed) return healthy && { plan: this.#lease(healthy, now, undefined, resume), probes: NONE };
    // The oldest come first, so one that is still running ends the search.
    for (const probe of this.#call.memory.probes) if (!probe.closeIfDropped(now)) break;
    const probes: AttemptPlan<Target>[] = [];
    for (const candidate of passed) {
      const { route, state, health } = candidate;
      state.benchProgress(now).callsPassed++;
      if (health.kind !== 'due' || (resume && healthy) || probes.length === MOST_PROBES) continue;
      const turn = health.needsTurn ? this.#call.memory.health.claimProbe(health.record) : () => {};
      if (!turn) continue;
      if (healthy && this.#takesCopy(candidate, healthy.route, now)) {
        probes.push(this.#lease(candidate, now, 'probe', undefined, turn));
        continue;
      }
      this.passed = passed.slice(
        0,
        passed.findIndex((other) => other.route === route),
      );
      return { plan: this.#lease(candidate, now, undefined, resume, turn), probes };
    }
    const chosen = healthy ?? (lastResorts(passed)[0] as Candidate<Target>);
    this.passed = passed.filter((other) => other !== chosen);
    return { plan: this.#lease(chosen, now, undefined, resume), probes };
  }

  hasHealthyRoute(now: number): boolean {
    return this.#plan(now).healthy !== undefined;
  }

  /** The route that a hedge would start on, if any may. */
  nextHedge(now: number): Candidate<Target> | undefined {
    if (this.#started > this.#call.policy.maxSwitchesPerStep) return undefined;
    const { healthy, passed } = this.#plan(now);
    const isWorthTrying = ({ health: { record } }: Candidate<Target>): boolean =>
      record?.code !== 'RATE_LIMIT' || now >= record.until;
    const next = healthy ?? lastResorts(passed ?? NONE).find(isWorthTrying);
    return next && this.origins.mayRace(next.route) ? next : undefined;
  }

  hedge(candidate: Candidate<Target>, now: number, resume: Resume | undefined): AttemptPlan<Target> {
    return this.#lease(candidate, now, 'hedge', resume);
  }

  /** A route that the call has tried before. It counts as no switch. */
  again(
    route: Route<Target>,
    now: number,
    role: 'hedge' | undefined,
    resume: Resume | undefined,
  ): AttemptPlan<Target> {
    this.#started--;
    return this.#lease(this.candidate(route, now), now, role, resume);
  }

  ruleOut(route: Route<Target>, { code, overAllowance }: Diagnosis): void {
    this.ruledOut ??= new Map();
    this.ruledOut.set(route, `failed: ${code}`);
    // A prompt that overflowed this route overflows every window that is no larger.
    if (code === 'CONTEXT_WINDOW_EXCEEDED' && !overAllowance)
      this.#windowTooSmall = Math.max(this.#windowTooSmall, route.contextWindow ?? 0);
  }

  /** A route that was only slower than another may still finish that one's answer, once no other is left. */
  putLast(route: Route<Target>): void {
    this.ruleOut(route, { code: 'TIMEOUT' });
    this.#overtaken = [...this.#overtaken, route];
  }

  isFirstEntry(route: Route<Target>): boolean {
    const first = this.routes[0] as Route<Target>;
    return route === first || (first.entry.pool !== undefined && route.entry.pool === first.entry.pool);
  }

  mayRaceElsewhere(route: Route<Target>): boolean {
    return this.routes.some((other) => other !== route && this.origins.mayRace(other));
  }

  /** Whether a second copy of this call may go to the route. */
  mayCopyTo(route: Route<Target>): boolean {
    const call = this.#call;
    const isOn = call.hedgeDelayOn(route) !== false;
    return isOn && this.origins.mayRace(route) && call.mayDuplicateKind && call.request.idempotent === true;
  }

  /** Every route, and why it is not being tried. */
  listCandidates(): ListedCandidate[] {
    const candidates = this.routes.map((route): ListedCandidate => {
      const health = this.passed?.find((passed) => passed.route === route)?.health;
      const bench = health && (health.kind === 'drained' ? 'drained' : `benched: ${health.record?.code}`);
      const skipped = this.ruledOut?.get(route) ?? bench;
      return skipped ? { route: route.name, skipped } : { route: route.name };
    });
    return [...candidates, ...this.#list.excluded];
  }

  isTaken(route: Route<Target>): boolean {
    if (this.#started === 0) return false;
    return this.ruledOut?.has(route) || this.#call.isRunning(this.origins.mayRace(route) ? route : undefined);
  }

  misfit(route: Route<Target>): string | undefined {
    if (route.contextWindow !== undefined && route.contextWindow <= this.#windowTooSmall)
      return 'context window too small';
    const { request } = this.#call;
    return (
      request.misfit?.(route, this.origins.sharesOrigin(route)) ?? this.history?.misfit(route, this.routes)
    );
  }

  candidate(route: Route<Target>, now: number): Candidate<Target> {
    const { memory, policy, request } = this.#call;
    const key = this.sendsCredentials(route) ? request.credentials : undefined;
    const state = memory.stateOf(key ? scopeOfKey(this.#scope, key.fingerprint) : this.#scope, route.id);
    const health = memory.health.of(route, state, policy, now);
    const { allScopes } = state.stats;
    if (!allScopes || key || health.kind !== 'healthy' || policy.recovery !== 'adaptive')
      return { route, state, health };
    const forAll = memory.health.of(route, allScopes, policy, now);
    return forAll.kind === 'healthy' ? { route, state, health } : { route, state: allScopes, health: forAll };
  }

  statsOf(route: Route<Target>): RouteStats {
    return this.#call.memory.statsOf(route.id);
  }

  sendsCredentials(route: Route<Target>): boolean {
    return this.origins.sendsCredentials(route);
  }

  wroteLastTurn(route: Route<Target>): boolean {
    return this.history?.wroteLastTurn(route) ?? false;
  }

  #plan(now: number): ReturnType<typeof plan<Target>> {
    const planned = plan(this, now);
    this.passed = planned.passed;
    for (const [route, reason] of planned.misfits ?? NONE) {
      this.ruledOut ??= new Map();
      this.ruledOut.set(route, reason);
    }
    if (planned.healthy || this.#overtaken.length === 0) return planned;
    for (const route of this.#overtaken) this.ruledOut?.delete(route);
    this.#overtaken = NONE;
    return this.#plan(now);
  }

  /** Otherwise the call itself is the probe, as it must be to learn whether a route can finish an answer. */
  #takesCopy(
    { route, state, health: { record } }: Candidate<Target>,
    serving: Route<Target>,
    now: number,
  ): boolean {
    const { cutShort, nextOrdinaryProbeAt } = state.benchProgress(now);
    if (!record || record.afterOutput || waitedAsTold(record)) return false;
    if ((cutShort >= MOST_CUT_SHORT || isStale(record, state, now)) && now >= nextOrdinaryProbeAt)
      return false;
    return (
      this.#call.policy.recovery === 'adaptive' && this.mayCopyTo(route) && this.origins.mayRace(serving)
    );
  }

  #lease(
    candidate: Candidate<Target>,
    now: number,
    role: AttemptPlan<Target>['role'],
    resume: Resume | undefined,
    turn?: () => void,
  ): AttemptPlan<Target> {
    const { route, state } = candidate;
    const { memory, policy } = this.#call;
    if (turn)
      Object.assign(state.benchProgress(now), { probedAt: now }, role ? { callsPassed: 0 } : { cutShort: 0 });
    if (role !== 'probe') this.#started++;
    if (role !== 'probe' && route.entry.pool !== undefined) addLoad(route, this.routes, this);
    const sendsCredentials = this.sendsCredentials(route);
    return {
      route,
      lease: new Lease(memory, policy, candidate, now, turn),
      order: this.#call.attempts.length,
      role,
      resume,
      sendsCredentials,
      adjustments: adjustmentsFor(route, state, resume, this.#call, now),
      fitting: this.history?.historyFor(route, state.lessons, now),
      repaired: NONE,
      unproven: NONE,
      retries: 0,
    };
  }
}
