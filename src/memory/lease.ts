import type { Route } from '../chains/route.ts';
import type { FailureCode } from '../classify/types.ts';
import type { Policy } from '../config/types.ts';
import { isLasting, isTransient } from '../health/bench-time.ts';
import { benchAfter, type Evidence } from '../health/next-record.ts';
import type { HealthRecord } from '../health/store.ts';
import type { RouteMemory } from './route-memory.ts';
import { ALL_SCOPES, type RouteState } from './route-state.ts';

/** After this many failures in a row, a bench was a true outage and not chance. */
const STRIKES_OF_AN_OUTAGE = 6;
const BRIEF_BENCH_MS = 60_000;

export interface FailureReport extends Pick<Evidence, 'diagnosis' | 'probeCost'> {
  readonly afterOutput: boolean;
  readonly hungMs?: number;
  /** Lost races or callers who gave up have already borne the failure out. */
  readonly isConfirmed?: boolean;
  /** Tells one request from another. */
  promptHash(): string | undefined;
}

/** One call's use of one route. It is settled once, and a repair or a retry carries it on. */
export class Lease {
  readonly route: Route<unknown>;
  readonly state: RouteState;
  /** The route's record when the lease was taken. */
  readonly seen: HealthRecord | undefined;
  readonly isProbe: boolean;
  readonly #memory: RouteMemory;
  readonly #policy: Policy;
  readonly #position: number;
  readonly #startedAt: number;
  #freeTurn: (() => void) | undefined;
  #stage: 'waiting' | 'output' | 'settled' = 'waiting';
  /** The lease's own first output cleared `seen`. */
  #cleared = false;

  /** `freeTurn` makes it a probe. */
  constructor(
    memory: RouteMemory,
    policy: Policy,
    on: { route: Route<unknown>; state: RouteState; health: { record: HealthRecord | undefined } },
    now: number,
    freeTurn?: () => void,
  ) {
    this.route = on.route;
    this.state = on.state;
    this.seen = on.health.record;
    this.isProbe = freeTurn !== undefined;
    this.#memory = memory;
    this.#policy = policy;
    this.#freeTurn = freeTurn;
    this.#startedAt = now;
    this.#position = on.state.runs.start();
    on.state.runs.pending++;
  }

  /** The route was benched for its silence when the lease was taken, and this call is trying it again. */
  get followsTimeOut(): boolean {
    const { seen, state } = this;
    return seen?.code === 'TIMEOUT' && seen.until > 0 && state.bench !== undefined;
  }

  /** The code for which the route has been benched since the lease was taken, if it has. */
  get benchedSince(): FailureCode | undefined {
    const forAll = this.state.stats.allScopes && this.#memory.health.recordOf(ALL_SCOPES, this.route);
    return [this.#record(), forAll].find((record) => record?.until && record !== this.seen)?.code;
  }

  /** Lets the next probe start. */
  freeTurn(): void {
    this.#freeTurn?.();
    this.#freeTurn = undefined;
  }

  /** The attempt has given output. Returns true if that ends a bench. */
  noteOutput(now: number): boolean {
    if (this.#stage !== 'waiting') return false;
    this.#moveTo('output');
    this.state.lastOutput = Math.max(this.state.lastOutput, this.#position);
    return this.#succeed(now, false);
  }

  /** The answer is whole. Returns true if that ends a bench. */
  succeed(now: number): boolean {
    if (!this.#moveTo('settled')) return false;
    this.state.lastWhole = Math.max(this.state.lastWhole, this.#position);
    return this.#succeed(now, true);
  }

  /** The attempt ended without showing that the route is down. */
  release(): void {
    const showedNothing = this.#stage === 'waiting';
    if (this.#moveTo('settled') && showedNothing) this.state.runs.skip(this.#position);
    this.freeTurn();
  }

  fail(report: FailureReport, now: number): void {
    const { diagnosis, afterOutput } = report;
    const { state } = this;
    const { code } = diagnosis;
    // A host that shows no prompt gives no way to tell requests apart, so each counts as another.
    const unconfirmed =
      isLasting(code) && !diagnosis.certain ? (report.promptHash() ?? `${this.#position}`) : undefined;
    const earlier = state.failure?.unconfirmed;
    const isRepeat = unconfirmed !== undefined && unconfirmed === earlier && !this.isProbe;
    const isAdaptive = this.#policy.recovery === 'adaptive';
    if ((!isLasting(code) && !isTransient(code)) || (isAdaptive && isRepeat)) {
      this.release();
      return;
    }
    if (!this.#moveTo('settled')) return;

    const current = this.#record();
    const isInRun =
      this.#countInRun(report, current, now) && (unconfirmed === undefined || earlier !== undefined);
    const isOutdated = (afterOutput ? state.lastWhole : state.lastOutput) > this.#position;
    if (!isAdaptive || !isOutdated || diagnosis.certain) {
      // Another instance got through and cleared our bench, and we still cannot.
      const isOwnTrouble = isAdaptive && !current && state.failure?.benched === true;
      const isConfirmed = isInRun || isOwnTrouble || report.isConfirmed === true;
      // A refusal with no clear signal may come from this instance's own proxy or address.
      const isLocal = isOwnTrouble || (isAdaptive && code === 'AUTH' && unconfirmed !== undefined);
      const benched = this.#write(report, current, isConfirmed, isLocal, now);
      const position = Math.max(this.#position, state.failure?.position ?? 0);
      state.failure = {
        position,
        afterOutput,
        unconfirmed,
        benched: benched || Boolean(state.failure?.benched),
      };
    }
    this.freeTurn();
  }

  #countInRun(report: FailureReport, current: HealthRecord | undefined, now: number): boolean {
    const { runs, failure, succeededAt } = this.state;
    if (this.isProbe || report.isConfirmed) {
      runs.skip(this.#position);
      return false;
    }
    const followsAnotherInstance =
      !failure && current !== undefined && current === this.seen && current.failedAt > succeededAt;
    const attempt = {
      position: this.#position,
      failedAt: now,
      resumed: report.probeCost === 'a resume',
    };
    return runs.fail(attempt, followsAnotherInstance && isTransient(current.code) ? 1 : 0);
  }

  /** Returns true if the failure benched the route, or kept it benched. */
  #write(
    report: FailureReport,
    current: HealthRecord | undefined,
    isConfirmed: boolean,
    isLocal: boolean,
    now: number,
  ): boolean {
    const { state } = this;
    const { diagnosis, probeCost, afterOutput, hungMs = 0 } = report;
    const prior = current ?? (this.#cleared ? this.seen : undefined);
    const isFresh = !prior || this.#cleared || this.isProbe || (prior === this.seen && now >= prior.until);
    const calls = Math.max(state.bench?.callsPassed ?? 0, 1);
    const callsPerSecond = prior ? (calls * 1000) / Math.max(now - prior.failedAt, 1) : 1;
    const evidence = { diagnosis, isFresh, isConfirmed, probeCost, hungMs, callsPerSecond };
    const bench = benchAfter(evidence, prior, this.#policy, now);
    if (!bench) return false;
    const fields = { scope: state.scope, code: diagnosis.code, failedAt: now, afterOutput, ...bench };
    this.#memory.health.write(this.route, fields, current, isLocal);
    if (bench.until === 0) return false;
    state.benchProgress(now).callsPassed = 0;
    state.silence?.clear(this.#policy.recovery === 'adaptive');
    return true;
  }

  #succeed(now: number, isWhole: boolean): boolean {
    const { state } = this;
    const { failure } = state;
    const isLatest = !failure || failure.position < this.#position;
    if (isLatest && (isWhole || !failure?.afterOutput)) {
      state.failure = undefined;
      state.succeededAt = now;
    }
    const record = this.#record();
    if (record?.afterOutput && !isWhole) return false;
    const clears = record !== undefined && this.#outranks(record, isLatest);
    if (clears) {
      this.#memory.health.clear(record, now);
      this.#cleared = true;
      const wasBrief =
        record.strikes < STRIKES_OF_AN_OUTAGE && now - (state.bench?.since ?? 0) < BRIEF_BENCH_MS;
      if (record.until > 0 && record.strikes > 1) state.runs.noteRecovery(wasBrief);
    }
    this.freeTurn();
    if (record && !clears) return false;
    const wasBenched = state.bench !== undefined;
    state.bench = undefined;
    return wasBenched;
  }

  /** A success that began before a failure does not clear it, unless it began after the attempt that failed. */
  #outranks(record: HealthRecord, isLatest: boolean): boolean {
    const { recovery, revertPolicy } = this.#policy;
    if (record.until > 0 && revertPolicy === 'never') return false;
    if (record === this.seen) return true;
    const isStated = record.until > 0 && (isLasting(record.code) || record.code === 'RATE_LIMIT');
    if (recovery !== 'adaptive' || isStated) return false;
    return this.isProbe
      ? isLatest
      : isLatest && (this.#startedAt >= record.failedAt || this.state.bench !== undefined);
  }

  #record(): HealthRecord | undefined {
    return this.#memory.health.recordOf(this.state.scope, this.route);
  }

  #moveTo(stage: 'output' | 'settled'): boolean {
    if (this.#stage === 'settled') return false;
    if (this.#stage === 'waiting') this.state.runs.pending--;
    this.#stage = stage;
    return true;
  }
}
