import type { Attempt } from './attempt.ts';
import type { Call } from './call.ts';
import { probePatienceMs } from './probe.ts';

// When the next route starts beside an attempt that is silent. Nothing here aborts anything.

/** No route has less patience than this, so a shorter silence needs no closer look. */
const LEAST_PATIENCE_MS = 5_000;

function isPastPatience<Target>(attempt: Attempt<Target>): boolean {
  const { latency, lease, demand, waitedMs } = attempt;
  // Whoever gives one entry a time limit of its own has said how long that route may take.
  if (waitedMs < Math.max(LEAST_PATIENCE_MS, attempt.route.entry.firstOutputTimeoutMs || 0)) return false;
  const answersOthers = lease.state.stats.outputs !== attempt.outputsBefore;
  const patienceMs = Math.max(latency.patienceMs(demand), answersOthers ? latency.busyPatienceMs() : 0);
  if (waitedMs < patienceMs) return false;
  if (waitedMs >= latency.guessedPatienceMs(patienceMs)) return true;
  const silence = lease.state.watchSilence();
  silence.patientWaiter ??= attempt;
  return silence.patientWaiter !== attempt;
}

/** The route is out, or this attempt has waited longer than any healthy one would. */
function isSilentTooLong<Target>(attempt: Attempt<Target>, now: number): boolean {
  const { latency, lease, signs, waitedMs } = attempt;
  if (attempt.hasOutput) {
    const isReasoning = signs.reasoningChunks > 0 && !attempt.hasText;
    return waitedMs >= LEAST_PATIENCE_MS && waitedMs >= latency.gapPatienceMs(attempt.demand, isReasoning);
  }
  const { silence, bench } = lease.state;
  if (silence?.outlastsCallers) return true;
  if (lease.isProbe && lease.seen?.code === 'TIMEOUT' && bench)
    return waitedMs >= probePatienceMs(attempt, now);
  silence?.review(latency, now);
  return silence?.isOut || lease.routeTimedOut || isPastPatience(attempt);
}

/** The next route must start now if it is to answer before the deadline. */
function endangersDeadline<Target>(call: Call<Target>, attempt: Attempt<Target>, now: number): boolean {
  const { deadlineMs } = call.policy;
  if (!deadlineMs) return false;
  const { waitedMs } = attempt;
  const availableMs = call.startedAt + deadlineMs - now + waitedMs;
  if (waitedMs >= availableMs / 2) return true;
  const next = attempt.hasOutput ? undefined : call.router.nextHedge(now);
  const neededMs = 1.25 * (next?.state.stats.latency(call.callKind).quantile(0.95) ?? 0);
  return waitedMs >= availableMs - neededMs && waitedMs > attempt.latency.quantile(0.95) && waitedMs > 0;
}

/** Whether the attempt's route is found to be out, whatever delay the user has set. */
export const isOut = <Target>(call: Call<Target>, attempt: Attempt<Target>, now: number): boolean =>
  isSilentTooLong(attempt, now) || endangersDeadline(call, attempt, now);

export function isOverdue<Target>(call: Call<Target>, attempt: Attempt<Target>, now: number): boolean {
  const delay = attempt.route.entry.hedgeAfterMs ?? call.policy.hedgeAfterMs;
  if (delay === false) return false;
  if (delay === 'auto') return isOut(call, attempt, now);
  // A set delay is about first output. As a limit on gaps it could only be far too short.
  if (attempt.waitedMs >= delay) return !attempt.hasOutput || isOut(call, attempt, now);
  return endangersDeadline(call, attempt, now);
}
