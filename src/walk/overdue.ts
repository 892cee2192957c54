import type { Attempt } from './attempt.ts';
import type { Call } from './call.ts';
import { isProbeOverdue } from './probe.ts';

// When the next route starts beside an attempt that is silent. Nothing here aborts anything.

/** No route has less patience than this, so a shorter silence needs no closer look. */
const LEAST_PATIENCE_MS = 5_000;

/** One attempt at a time may wait longer, to find out whether the route has only become slower. */
function isThePatientOne<Target>(attempt: Attempt<Target>): boolean {
  const silence = attempt.lease.state.watchSilence();
  silence.patientWaiter ??= attempt;
  return silence.patientWaiter === attempt;
}

function isPastPatience<Target>(attempt: Attempt<Target>): boolean {
  const { latency, lease, demand, waitedMs } = attempt;
  // Whoever gives one entry a time limit of its own has said how long that route may take.
  if (waitedMs < Math.max(LEAST_PATIENCE_MS, attempt.route.entry.firstOutputTimeoutMs || 0)) return false;
  const answersOthers = lease.state.stats.outputs !== attempt.outputsBefore;
  const patienceMs = Math.max(latency.patienceMs(demand), answersOthers ? latency.busyPatienceMs() : 0);
  if (waitedMs < patienceMs) return false;
  if (waitedMs >= latency.guessedPatienceMs(patienceMs)) return true;
  return !isThePatientOne(attempt);
}

/** The route is out, or this attempt has waited longer than any healthy one would. */
function isSilentTooLong<Target>({ policy }: Call<Target>, attempt: Attempt<Target>, now: number): boolean {
  const { latency, lease, signs, waitedMs } = attempt;
  if (attempt.hasOutput) {
    const isReasoning = signs.reasoningChunks > 0 && !attempt.hasText;
    return waitedMs >= LEAST_PATIENCE_MS && waitedMs >= latency.gapPatienceMs(attempt.demand, isReasoning);
  }
  const silences = attempt.states.flatMap(({ silence }) => silence ?? []);
  if (silences.some((silence) => silence.outlastsCallers)) return true;
  if (lease.followsTimeOut && (lease.isProbe || (policy.recovery === 'timer' && isThePatientOne(attempt))))
    return isProbeOverdue(attempt, now);
  for (const silence of silences) silence.review(latency, now);
  return silences.some(({ isOut }) => isOut) || lease.benchedSince === 'TIMEOUT' || isPastPatience(attempt);
}

/** The next route must start now if it is to answer before the deadline. */
function endangersDeadline<Target>(call: Call<Target>, attempt: Attempt<Target>, now: number): boolean {
  if (!call.policy.deadlineMs) return false;
  const { waitedMs, hasOutput, latency } = attempt;
  const availableMs = call.timeLeftMs(now) + waitedMs;
  // A route that usually meets the deadline gets its usual time, or every call to it would be duplicated.
  const usualMs = hasOutput ? 0 : 1.1 * latency.quantile(0.995);
  if (waitedMs === 0 || (usualMs < availableMs && waitedMs < usualMs)) return false;
  const next = hasOutput ? undefined : call.router.nextHedge(now);
  const neededMs = 1.25 * (next?.state.stats.latency(call.callKind).quantile(0.95) ?? 0);
  return waitedMs >= availableMs / 2 || (neededMs < availableMs && waitedMs >= availableMs - neededMs);
}

/** Whether the attempt's route is found to be out, whatever delay the user has set. */
export const isOut = <Target>(call: Call<Target>, attempt: Attempt<Target>, now: number): boolean =>
  isSilentTooLong(call, attempt, now) || endangersDeadline(call, attempt, now);

export function isOverdue<Target>(call: Call<Target>, attempt: Attempt<Target>, now: number): boolean {
  const delay = call.hedgeDelayOn(attempt.route);
  if (delay === false) return false;
  if (delay === 'auto') return isOut(call, attempt, now);
  // A set delay is about first output. As a limit on gaps it could only be far too short.
  if (attempt.waitedMs >= delay) return !attempt.hasOutput || isOut(call, attempt, now);
  return endangersDeadline(call, attempt, now);
}
