import { clamp } from '../clamp.ts';
import type { Policy } from '../config/types.ts';
import type { FallchainError } from '../errors.ts';
import { isLasting, isTransient, silentProbeGapMs } from '../health/bench-time.ts';
import type { BenchProgress } from '../memory/route-state.ts';
import type { Attempt, AttemptOwner } from './attempt.ts';
import type { AttemptPlan } from './attempt-plan.ts';
import type { Call, StopListener } from './call.ts';
import { type Failure, readFailure } from './failure.ts';
import { settleAnswered, settleCancelled, settleFailed } from './settle.ts';

/** A route that has answered only late for this long has become slower for good. */
const RELEARN_AFTER_MS = 360_000;
const LONG_PROBE_MS = 90_000;
const LONGEST_PROBE_MS = 480_000;
/** A probe's socket would hold the process open, so it ends this soon after the last call. */
const IDLE_MS = 2_000;
/** Callers spend at most one part in this many of an outage waiting on a probe. */
const WAIT_TO_PROBE_RATIO = 20;

const isOld = ({ since }: BenchProgress, now: number): boolean => now - since >= RELEARN_AFTER_MS;

type Probing = Pick<Attempt<unknown>, 'latency' | 'demand' | 'lease' | 'waitedMs'>;

const needsLongProbe = ({ latency, demand }: Probing, bench: BenchProgress, now: number): boolean =>
  isOld(bench, now) || !latency.covers(demand);

const longCopyMs = ({ latency, demand }: Probing, { silentCopyMs }: BenchProgress): number =>
  clamp(2 * silentCopyMs, Math.max(LONG_PROBE_MS, latency.patienceMs(demand)), LONGEST_PROBE_MS);

/** Whether the next route should start beside a caller's own request that was sent as a probe. */
export function isProbeOverdue(attempt: Probing, now: number): boolean {
  const { latency, demand, lease, waitedMs } = attempt;
  const bench = lease.state.benchProgress(now);
  if (!needsLongProbe(attempt, bench, now)) return waitedMs >= latency.onTimeMs();
  const patienceMs = clamp(2 * bench.silentCallMs, latency.patienceMs(demand), LONGEST_PROBE_MS);
  return waitedMs >= Math.min(patienceMs, bench.callersLimitMs / 2);
}

/** How long after a probe that stays silent the next one may start. */
function probeGapMs({ latency, demand, waitedMs }: Probing, bench: BenchProgress, now: number): number {
  const callsPerSecond = (bench.callsPassed * 1000) / waitedMs;
  const leastMs = 1.5 * (latency.usualMs() ?? latency.onTimeMs() / 15);
  return Math.max(silentProbeGapMs(now - bench.since, callsPerSecond, demand.size), leastMs);
}

/** While a caller's own probe is silent, copies go on probing, and other callers are spared the same wait. */
export function watchOrdinaryProbe(
  attempt: Probing & { hasOutput: boolean },
  { recovery }: Policy,
  now: number,
): void {
  const { lease, waitedMs } = attempt;
  const { bench } = lease.state;
  if (!bench || attempt.hasOutput || recovery !== 'adaptive') return;
  bench.nextOrdinaryProbeAt = now + WAIT_TO_PROBE_RATIO * waitedMs;
  if (waitedMs >= probeGapMs(attempt, bench, now)) lease.freeTurn();
}

/** A copy of a call, sent to a benched route to see whether it is back. Its answer reaches nobody. */
export class Probe<Target> implements AttemptOwner<Target>, StopListener {
  readonly #call: Call<Target>;
  readonly #attempt: Attempt<Target>;
  readonly #bench: BenchProgress;
  /** Set if it may wait long enough to find a route that has become much slower. */
  readonly #longMs: number | undefined;

  constructor(call: Call<Target>, plan: AttemptPlan<Target>, now: number) {
    this.#call = call;
    this.#bench = plan.lease.state.benchProgress(now);
    this.#attempt = call.begin(plan, this, now);
    this.#longMs = this.#bench.hasLongProbe ? undefined : longCopyMs(this.#attempt, this.#bench);
    this.#bench.hasLongProbe = true;
    call.memory.probes.add(this);
    call.stopListeners.push(this);
  }

  /** `serve` resolves at the first output. */
  run(serve: (attempt: Attempt<Target>) => Promise<{ failure?: Failure | undefined }>): void {
    const attempt = this.#attempt;
    attempt.run(serve).then(
      ({ failure }) => (failure ? this.#fail(failure) : this.#answer()),
      (error) => attempt.ended || this.#fail(readFailure(error, attempt.route, this.#call)),
    );
  }

  onTick(attempt: Attempt<Target>, now: number): void {
    const { latency, waitedMs, lease, timer } = attempt;
    const bench = this.#bench;
    const lifeMs = this.#longMs ?? latency.onTimeMs();
    const isNeeded = lease.state.bench === bench && now - this.#call.memory.busyAt < IDLE_MS;
    const gapMs = probeGapMs(attempt, bench, now);
    if (!isNeeded || timer.wasBlocked || waitedMs >= lifeMs) {
      if (!timer.wasBlocked) bench.nextProbeAt = Math.max(bench.nextProbeAt, now + gapMs - waitedMs);
      this.cancel();
    } else if (waitedMs >= gapMs) lease.freeTurn();
  }

  onTimeLimit(attempt: Attempt<Target>, error: FallchainError): void {
    this.#fail(readFailure(error, attempt.route, this.#call));
  }

  onStop(): void {
    this.cancel();
  }

  cancel(): void {
    const attempt = this.#attempt;
    if (attempt.ended) return;
    const { latency, waitedMs } = attempt;
    // A probe that had an even chance of an answer shows that copies can work here. Relearning needs a long one.
    const bench = this.#bench;
    const longMs = needsLongProbe(attempt, bench, this.#call.clock.now()) ? this.#longMs : undefined;
    const neededMs = longMs ?? latency.usualMs() ?? latency.onTimeMs();
    bench.silentCopyMs = Math.max(bench.silentCopyMs, waitedMs);
    this.#close(waitedMs >= neededMs);
    settleCancelled(this.#call, attempt);
  }

  /**
   * workerd drops a request's timers and sockets with its response, so a later call has to close the probe. It may
   * not abort it, since the signal belongs to the other request.
   */
  closeIfDropped(now: number): boolean {
    if (!this.#attempt.timer.isLate(now)) return false;
    this.#close(false);
    this.#attempt.lease.release();
    return true;
  }

  #answer(): void {
    const attempt = this.#attempt;
    if (attempt.ended) return;
    const now = this.#call.clock.now();
    const { latency, lease, demand, timer } = attempt;
    const isLate = latency.hasHistory && latency.covers(demand) && timer.silentMsAt(now) > latency.onTimeMs();
    this.#close(true);
    const staysBenched = isLate && lease.seen?.code === 'TIMEOUT' && !isOld(this.#bench, now);
    if (!staysBenched) attempt.noteOutput();
    if (staysBenched || this.#call.streams) settleCancelled(this.#call, attempt);
    else settleAnswered(this.#call, attempt);
    // A task's result may be a stream that nobody will read.
    attempt.abort();
  }

  /** A fault in this one request says nothing about the route, and only an ordinary call could repair it. */
  #fail({ diagnosis }: Failure): void {
    if (this.#attempt.ended) return;
    this.#close(isLasting(diagnosis.code) || isTransient(diagnosis.code));
    settleFailed(this.#call, this.#attempt, diagnosis);
  }

  #close(isEvidence: boolean): void {
    if (!this.#call.memory.probes.delete(this)) return;
    this.#bench.cutShort = isEvidence ? 0 : this.#bench.cutShort + 1;
    if (this.#longMs !== undefined) this.#bench.hasLongProbe = false;
  }
}
