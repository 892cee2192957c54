import type { Route } from '../chains/route.ts';
import type { Timer } from '../clock.ts';
import type { TimeLimit } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { AttemptRecord, AttemptScope } from '../events.ts';
import type { AttemptHistory } from '../history/view.ts';
import { callHook } from '../logger.ts';
import type { Demand, Latency } from '../memory/latency.ts';
import type { Lease } from '../memory/lease.ts';
import { ALL_SCOPES, RouteState } from '../memory/route-state.ts';
import type { Waiter } from '../memory/silence.ts';
import { withoutReplacedKeys } from '../routing/credentials.ts';
import { permittedFields } from '../routing/headers.ts';
import type { AttemptPlan } from './attempt-plan.ts';
import type { Call } from './call.ts';
import type { Adjustments, AnswerProgress, AttemptContext, ChunkSource, Continuation } from './request.ts';
import { SilenceTimer, TICK_MS, type Watched } from './silence-timer.ts';

const MEASURE_EVERY_MS = 1_000;

/** Whoever acts on an attempt's silence: a race, a probe, or the relay once the attempt has won. */
export interface AttemptOwner<Target> {
  onTick(attempt: Attempt<Target>, now: number): void;
  /** An explicit time limit has passed. The host may ignore its abort signal, so do not wait for it. */
  onTimeLimit(attempt: Attempt<Target>, error: FallchainError): void;
}

/** One try on one route. It owns the try's abort signal, its timers and its open stream. */
export class Attempt<Target> implements AttemptContext<Target>, AttemptScope, Waiter, Watched {
  readonly plan: AttemptPlan<Target>;
  readonly route: Route<Target>;
  readonly lease: Lease;
  readonly signal: AbortSignal | undefined;
  readonly adjustments: Adjustments | undefined;
  readonly fitting: AttemptHistory | undefined;
  readonly continuation: Continuation | undefined;
  readonly sendsCredentials: boolean;
  readonly signs: AnswerProgress = {
    output: false,
    finish: undefined,
    expectsFinish: false,
    usage: undefined,
    reasoningChunks: 0,
    reasoningTokens: 0,
    refusal: false,
    unresumable: false,
    providerToolRan: false,
    headers: undefined,
  };
  readonly record: AttemptRecord;
  readonly timer: SilenceTimer;
  readonly latency: Latency;
  readonly outputsBefore: number;
  state: unknown;
  telemetry: AttemptScope['telemetry'];
  owner: AttemptOwner<Target>;
  hasOutput = false;
  hasText = false;
  ended = false;
  readonly #call: Call<Target>;
  readonly #startedAt: number;
  readonly #firstOutputMs: TimeLimit;
  readonly #idleMs: TimeLimit;
  readonly #controller: AbortController | undefined;
  #source: ChunkSource<unknown> | undefined;
  #limit: Timer | undefined;
  #demand: Demand | undefined;
  #chunks = 1;

  constructor(call: Call<Target>, plan: AttemptPlan<Target>, owner: AttemptOwner<Target>, now: number) {
    const { route, lease, role, resume } = plan;
    const { policy, streams } = call;
    this.#call = call;
    this.plan = plan;
    this.owner = owner;
    this.route = route;
    this.lease = lease;
    this.adjustments = plan.adjustments;
    this.fitting = plan.fitting;
    this.continuation = resume?.continuation;
    this.sendsCredentials = plan.sendsCredentials;
    this.record = { route: route.name, durationMs: 0 };
    if (role) this.record[role] = true;
    if (resume) this.record.resumed = true;
    this.latency = lease.state.stats.latency(call.callKind);
    this.outputsBefore = lease.state.stats.outputs;
    this.#startedAt = now;
    this.#firstOutputMs = route.entry.firstOutputTimeoutMs ?? policy.firstOutputTimeoutMs;
    this.#idleMs = streams && (route.entry.idleTimeoutMs ?? policy.idleTimeoutMs);
    // Otherwise the host gets the caller's own signal, which still reaches a body that is read after the call.
    const mayCancel = call.mayDuplicateKind || this.#firstOutputMs || policy.deadlineMs || streams;
    this.#controller = mayCancel ? new AbortController() : undefined;
    this.signal = this.#controller ? this.#controller.signal : call.request.signal;
    this.timer = new SilenceTimer(call.clock, this);
    this.timer.start(now, this.#nextTickMs());
    if (this.#firstOutputMs) this.#expireIn(this.#firstOutputMs, 'gave no output within');
  }

  get sharesOrigin(): boolean {
    return this.#call.router.origins.sharesOrigin(this.route);
  }

  get routeOptions(): Route<Target>['entry']['options'] {
    const { options } = this.route.entry;
    const credentials = this.sendsCredentials ? this.#call.request.credentials : undefined;
    return options && credentials ? withoutReplacedKeys(options, credentials) : options;
  }

  get scope(): string {
    return this.lease.state.scope;
  }

  /** Where the attempt's silence counts as evidence: in its own scope, and among all tenants on the same key. */
  get states(): RouteState[] {
    const { state } = this.lease;
    const isShared = state.scope !== '' && state.scope !== ALL_SCOPES && !this.sendsCredentials;
    if (!isShared || this.#call.policy.recovery !== 'adaptive') return [state];
    state.stats.allScopes ??= new RouteState(ALL_SCOPES, state.stats);
    return [state, state.stats.allScopes];
  }

  get waitedMs(): number {
    return this.timer.silentMs;
  }

  get demand(): Demand {
    this.#demand ??= this.#call.demandOn(this.route);
    return this.#demand;
  }

  permitted<Value>(fields: Readonly<Record<string, Value>>): Readonly<Record<string, Value>> {
    return permittedFields(fields, this, this.#call);
  }

  /** Starts the host's work, inside the attempt's span if there is one. */
  run<Value>(serve: (attempt: this) => Promise<Value>): Promise<Value> {
    const { telemetry } = this;
    return telemetry?.within ? telemetry.within(() => serve(this)) : serve(this);
  }

  adopt(source: ChunkSource<unknown>): void {
    this.#source = source;
    if (this.signal?.aborted) this.#closeSource();
  }

  /** Call after each piece has been observed, until one is output. A probe weighs its own. */
  notePiece(): void {
    if (this.signs.output && !this.hasOutput && !this.ended && this.plan.role !== 'probe') this.noteOutput();
  }

  noteOutput(): void {
    const { clock } = this.#call;
    const { latency, lease } = this;
    const now = clock.now();
    const afterMs = this.timer.silentMsAt(now);
    this.hasOutput = true;
    this.timer.restart();
    if (this.#limit !== undefined) clock.clearTimer(this.#limit);
    if (lease.followsTimeOut && afterMs > latency.onTimeMs()) latency.forgetTimes();
    const measures = now - latency.measuredAt >= MEASURE_EVERY_MS;
    if (measures) latency.measuredAt = now;
    latency.noteOutput(afterMs, measures ? this.demand : this.#demand);
    if (lease.isProbe || !latency.isOldNews(afterMs)) lease.state.stats.outputs++;
    this.#stopWaiting();
    if (this.#call.isObserved) this.#call.emit({ type: 'first-output', attempt: this });
    if (lease.noteOutput(now)) this.#call.emit({ type: 'recovery', route: this.route.name });
  }

  /** Once there is text to go by, keep-alives are no sign that the answer is moving on. */
  noteChunk(text: string): void {
    if (text !== '') this.hasText = true;
    else if (this.hasText && !this.signs.unresumable) return;
    this.#chunks++;
  }

  /** The next chunk is being waited for. Before output, a first-output setting governs if there is one. */
  awaitChunk(): void {
    if (!this.timer.isReading) this.timer.read();
    if (!this.#idleMs || this.ended) return;
    const firstOutputGoverns = this.#firstOutputMs || this.route.entry.firstOutputTimeoutMs === false;
    if (this.signs.output || !firstOutputGoverns) this.#expireIn(this.#idleMs, 'was silent for');
  }

  /** Time that a slow reader takes is not the provider's silence. */
  pause(): void {
    this.timer.isReading = false;
    if (this.#idleMs) this.#call.clock.clearTimer(this.#limit);
  }

  progress(): number {
    return this.hasOutput ? this.#chunks + this.signs.reasoningChunks : 0;
  }

  onTick(now: number): number {
    if (this.plan.role !== 'probe') {
      this.#call.memory.busyAt = now;
      if (!this.hasOutput && this.latency.covers(this.demand))
        for (const state of this.states) state.watchSilence().waiters.add(this);
    }
    this.owner.onTick(this, now);
    return this.#nextTickMs();
  }

  /** Tells the provider to stop, and closes its socket. */
  abort(reason?: unknown): void {
    this.#controller?.abort(reason);
    this.#closeSource();
  }

  /** Closes the attempt's record. Its lease is settled apart, since a repair carries that on. */
  end(now: number, outcome?: Partial<AttemptRecord>): void {
    if (this.ended) return;
    const { record, signs } = this;
    this.ended = true;
    this.timer.stop();
    if (this.#limit !== undefined) this.#call.clock.clearTimer(this.#limit);
    this.#stopWaiting();
    record.durationMs = now - this.#startedAt;
    if (outcome) Object.assign(record, outcome);
    const { inputTokens, outputTokens } = signs.usage ?? {};
    if (inputTokens != null || outputTokens != null) {
      record.usage = {};
      if (inputTokens != null) record.usage.inputTokens = inputTokens;
      if (outputTokens != null) record.usage.outputTokens = outputTokens;
    }
    this.#call.noteEnd(this);
  }

  /** A delay that the user set is kept to the millisecond, and a short deadline is watched more closely. */
  #nextTickMs(): number {
    const { deadlineMs } = this.#call.policy;
    const delay = this.#call.hedgeDelayOn(this.route);
    const leftMs = typeof delay === 'number' && !this.hasOutput ? delay - this.timer.silentMs : 0;
    return Math.min(
      TICK_MS,
      leftMs > 0 ? leftMs : TICK_MS,
      deadlineMs ? Math.ceil(deadlineMs / 20) : TICK_MS,
    );
  }

  #expireIn(ms: number, what: string): void {
    const { clock } = this.#call;
    clock.clearTimer(this.#limit);
    this.#limit = clock.setTimer(() => {
      const error = new FallchainError('TIMEOUT', `${this.route.name} ${what} ${ms} ms.`);
      this.abort(error);
      this.owner.onTimeLimit(this, error);
    }, ms);
  }

  #stopWaiting(): void {
    const { silence, stats } = this.lease.state;
    silence?.remove(this);
    stats.allScopes?.silence?.remove(this);
  }

  #closeSource(): void {
    const source = this.#source;
    this.#source = undefined;
    if (source) callHook(async () => source.return?.());
  }
}
