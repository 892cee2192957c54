import type { Chain } from '../chains/chain.ts';
import type { Route } from '../chains/route.ts';
import { assertDispatchable, describeCandidates } from '../chains/route-list.ts';
import type { Clock, Timer } from '../clock.ts';
import type { HedgeDelay, Policy } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { AttemptRecord, CallEvent } from '../events.ts';
import { notify } from '../listeners/index.ts';
import { callHook } from '../logger.ts';
import { HedgeBudget } from '../memory/hedge-budget.ts';
import type { Demand } from '../memory/latency.ts';
import type { RouteMemory } from '../memory/route-memory.ts';
import { type Choice, Router } from '../routing/router.ts';
import { Attempt, type AttemptOwner } from './attempt.ts';
import type { AttemptPlan } from './attempt-plan.ts';
import { attachAttempts } from './attempts-of.ts';
import { isTrigger, type Situation } from './decide.ts';
import type { Failure } from './failure.ts';
import { promptSize } from './prompt.ts';
import type { WalkRequest } from './request.ts';
import { settleAbandoned, settleCancelled } from './settle.ts';

export interface StopListener {
  /** `isOurs`: the reason is our own error, so nobody should wait for the host's. */
  onStop(reason: unknown, isOurs: boolean): void;
}

/** What all the attempts of one call share: its request, policy and records, and its end. */
export class Call<Target> {
  readonly attempts: AttemptRecord[] = [];
  readonly chain: Chain<Target>;
  readonly chainId: string;
  readonly request: WalkRequest<Target, never, never>;
  readonly policy: Policy;
  readonly memory: RouteMemory;
  readonly clock: Clock;
  readonly router: Router<Target>;
  readonly streams: boolean;
  /** Times and output caps are learned apart for each. */
  readonly callKind: string;
  /** A second image or recording costs too much to send on a guess. */
  readonly mayDuplicateKind: boolean;
  /** Someone listens to the events that every healthy call has. */
  readonly isObserved: boolean;
  readonly stopListeners: StopListener[] = [];
  readonly startedAt: number;
  stopped: { reason: unknown } | undefined;
  readonly #open: Attempt<Target>[] = [];
  #onCallerAbort: (() => void) | undefined;
  #deadline: Timer | undefined;
  #isOver = false;
  #promptSize: number | undefined;

  /** Throws the guards' errors, before any attempt. */
  constructor(chain: Chain<Target>, request: WalkRequest<Target, never, never>, streams: boolean) {
    const { fallbacks } = chain;
    const { kind = 'language' } = request;
    const spec = chain.spec();
    const list = chain.binder.routeList(fallbacks.entriesAt(spec));
    assertDispatchable(spec.id, list);
    const { policy } = fallbacks.config;
    this.chain = chain;
    this.chainId = spec.id;
    this.request = request;
    this.policy = spec.policy || request.policy ? { ...policy, ...spec.policy, ...request.policy } : policy;
    this.memory = fallbacks.memory;
    this.clock = this.memory.clock;
    this.startedAt = this.clock.now();
    this.streams = streams;
    this.callKind = streams ? 'stream' : kind;
    this.mayDuplicateKind = kind === 'language' || kind === 'embedding' || kind === 'reranking';
    this.isObserved = Boolean(fallbacks.options.telemetry ?? chain.listener);
    this.router = new Router(this, list);
  }

  get hedgeBudget(): HedgeBudget {
    const stats = this.router.statsOf(this.router.routes[0] as Route<Target>);
    stats.hedgeBudget ??= new HedgeBudget();
    return stats.hedgeBudget;
  }

  /** Picks the first route, and starts to follow the caller's signal and the deadline. */
  start(now: number): Choice<Target> {
    this.throwIfStopped();
    const { router, request, policy } = this;
    const choice = router.next(now);
    if (!choice) {
      const reasons = describeCandidates(router.listCandidates());
      throw new FallchainError(
        'NO_ROUTE_FITS',
        `No route of ${this.chainId} can take this request: ${reasons}.`,
      );
    }
    this.memory.busyAt = now;
    this.hedgeBudget.noteCall();
    const [first] = router.routes as [Route<Target>];
    const to = choice.plan.route;
    if (this.#announceBenches() || (router.ruledOut && to !== first))
      this.emit({ type: 'skip', from: first.name, to: to.name, candidates: router.listCandidates() });
    const { signal } = request;
    if (signal) {
      this.#onCallerAbort = () => this.stop(signal.reason);
      signal.addEventListener('abort', this.#onCallerAbort);
    }
    if (policy.deadlineMs) this.#deadline = this.clock.setTimer(() => this.#expire(), policy.deadlineMs);
    return choice;
  }

  begin(plan: AttemptPlan<Target>, owner: AttemptOwner<Target>, now: number): Attempt<Target> {
    const attempt = new Attempt(this, plan, owner, now);
    const number = this.attempts.push(attempt.record);
    this.#open.push(attempt);
    if (this.isObserved) {
      const { provider, model } = plan.route.entry;
      const { chainId: chain, streams: streaming, request } = this;
      const kind = request.kind ?? 'language';
      const start = {
        chain,
        role: this.chain.role,
        route: plan.route.name,
        site: plan.route.site,
        provider,
        model,
        kind,
        number,
        streaming,
      };
      this.emit({ type: 'attempt-start', attempt, start });
    }
    return attempt;
  }

  noteEnd(attempt: Attempt<Target>): void {
    const open = this.#open;
    open[open.indexOf(attempt)] = open.at(-1) as Attempt<Target>;
    open.pop();
    if (this.isObserved) this.emit({ type: 'attempt-end', attempt });
    if (this.#isOver) this.end();
  }

  /** Whether the caller may still get an attempt that is on this route or, with none given, on any. */
  isRunning(route: Route<Target> | undefined): boolean {
    return this.#open.some(({ plan }) => plan.role !== 'probe' && (route ?? plan.route) === plan.route);
  }

  /** The caller has its answer or its error. Its signal is followed for as long as a probe outlives it. */
  end(): void {
    this.#isOver = true;
    if (this.#deadline !== undefined) this.clock.clearTimer(this.#deadline);
    if (this.#open.length === 0) this.#unfollowSignal();
  }

  /** The error that the caller gets, with the attempts behind it. */
  failWith(error: unknown): unknown {
    this.end();
    if (!this.stopped || this.#deadline !== undefined) attachAttempts(error, this.attempts);
    return error;
  }

  /** The caller has aborted or stopped reading, or the deadline has passed. */
  stop(reason: unknown, isOurs = false): void {
    if (this.stopped) return;
    this.stopped = { reason };
    for (const attempt of [...this.#open])
      if (attempt.plan.role !== 'probe') settleAbandoned(this, attempt, reason);
    for (const listener of this.stopListeners) listener.onStop(reason, isOurs);
    this.#unfollowSignal();
  }

  /** The host throws some errors to pause a run. They end the call, and say nothing about a route. */
  stopIfControlFlow(error: unknown): void {
    if (!this.request.isControlFlow?.(error)) return;
    for (const attempt of [...this.#open])
      if (attempt.plan.role !== 'probe') settleCancelled(this, attempt, error);
    this.stop(error);
  }

  throwIfStopped(): void {
    const { signal } = this.request;
    if (signal?.aborted) this.stop(signal.reason);
    if (this.stopped) throw this.stopped.reason;
  }

  emit(event: CallEvent): void {
    notify(this.chain, this.chainId, event);
  }

  emitSwitch(from: Route<Target>, to: AttemptPlan<Target>, { diagnosis, error }: Failure): void {
    const { code, status, retryAfterMs } = diagnosis;
    const { bench } = this.router.candidate(from, this.clock.now()).state;
    if (bench) bench.announced = true;
    this.#announceBenches();
    const candidates = this.router.listCandidates();
    const resumed = to.resume !== undefined;
    this.emit({
      type: 'switch',
      from: from.name,
      to: to.route.name,
      code,
      status,
      retryAfterMs,
      resumed,
      candidates,
      error,
    });
  }

  situationOf({ plan, signs, route }: Attempt<Target>, isAlone: boolean): Situation<Target> {
    const { policy, request, router, clock } = this;
    const isFirstEntry = router.isFirstEntry(route);
    return {
      policy,
      request,
      history: router.history,
      plan,
      signs,
      isFirstEntry,
      isAlone,
      timeLeftMs: this.timeLeftMs(clock.now()),
      jitter: clock.random(),
    };
  }

  timeLeftMs(now: number): number {
    const { deadlineMs } = this.policy;
    return deadlineMs ? this.startedAt + deadlineMs - now : Number.POSITIVE_INFINITY;
  }

  hedgeDelayOn({ entry }: Route<Target>): HedgeDelay {
    return entry.hedgeAfterMs ?? this.policy.hedgeAfterMs;
  }

  /** Whether a later route may start while this attempt is still running. */
  mayRacePast({ route, signs }: Attempt<Target>): boolean {
    if (route.entry.firstOutputTimeoutMs === false || signs.providerToolRan) return false;
    return isTrigger(this.policy, { code: 'TIMEOUT' }, false) && this.router.mayCopyTo(route);
  }

  demandOn(route: Route<Target>): Demand {
    const { request } = this;
    const effort = callHook(() => request.controls?.(route).reasoningEffort);
    this.#promptSize ??= callHook(() => promptSize(request.prompt)) ?? 0;
    const asksForReasoning = effort !== undefined && effort !== 'none' && effort !== 'off';
    return { size: this.#promptSize, asksForReasoning, hasTools: request.hasTools === true };
  }

  #unfollowSignal(): void {
    if (this.#onCallerAbort) this.request.signal?.removeEventListener('abort', this.#onCallerAbort);
  }

  #expire(): void {
    const message = `The chain ${this.chainId} gave no whole answer within its deadline of ${this.policy.deadlineMs} ms.`;
    // After the caller's abort, a host that ignores its signal would still keep the caller waiting.
    if (this.stopped) for (const listener of this.stopListeners) listener.onStop(this.stopped.reason, true);
    else this.stop(new FallchainError('TIMEOUT', message), true);
  }

  /** Marks the benches just passed as told, and says whether any was news. */
  #announceBenches(): boolean {
    let isNews = false;
    for (const { state } of this.router.passed ?? []) {
      const bench = state.benchProgress(this.startedAt);
      isNews ||= !bench.announced;
      bench.announced = true;
    }
    return isNews;
  }
}
