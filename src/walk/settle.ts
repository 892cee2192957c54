import { spentUntilMs } from '../classify/index.ts';
import type { Diagnosis } from '../classify/types.ts';
import { HistoryLessons } from '../history/lessons.ts';
import { LearnedLimits } from '../memory/learned-limits.ts';
import { type FailureReport, Lease } from '../memory/lease.ts';
import type { RouteState } from '../memory/route-state.ts';
import type { Attempt } from './attempt.ts';
import type { Call } from './call.ts';
import { isCallersOwnFault } from './decide.ts';
import { outcomeOf } from './failure.ts';
import { promptHash } from './prompt.ts';

// The ways in which an attempt ends, and what each teaches about its route.

/** A caller who leaves sooner than this says more about the caller than about the route. */
const GIVE_UP_THAT_COUNTS_MS = 3_000;
const DEADLINE_THAT_COUNTS_MS = 10_000;

const TIMED_OUT: Diagnosis = { code: 'TIMEOUT' };

function report<Target>(
  call: Call<Target>,
  attempt: Attempt<Target>,
  diagnosis: Diagnosis,
  details: Partial<FailureReport>,
  lease: Lease = attempt.lease,
): void {
  const afterOutput = attempt.signs.output;
  const probeCost = !afterOutput && call.router.mayCopyTo(attempt.route) ? 'nothing' : 'a wait';
  const hash = (): string | undefined => promptHash(call.request.prompt);
  lease.fail({ diagnosis, afterOutput, probeCost, promptHash: hash, ...details }, call.clock.now());
}

/** The attempt holds no lease in the scope of all tenants, so a report there takes one of its own. */
function reportSilence<Target>(
  call: Call<Target>,
  attempt: Attempt<Target>,
  state: RouteState,
  details: Partial<FailureReport>,
): void {
  const on = { route: attempt.route, state, health: { record: undefined } };
  const lease =
    state === attempt.lease.state ? attempt.lease : new Lease(call.memory, call.policy, on, call.clock.now());
  report(call, attempt, TIMED_OUT, details, lease);
}

/** The attempt's answer is going to the caller, so the repairs that led to it were right. */
export function rememberRepairs<Target>(call: Call<Target>, { plan }: Attempt<Target>): void {
  const { state } = plan.lease;
  for (const learned of plan.unproven) {
    if ('control' in learned) {
      // A cap may come from a key or a plan. A refused setting is plainly the model's own.
      const holder = plan.sendsCredentials || learned.change.maxTokens ? state : state.stats;
      holder.limits ??= new LearnedLimits();
      holder.limits.remember(learned, call.callKind, call.clock.now());
    } else {
      state.lessons ??= new HistoryLessons();
      state.lessons.learn(learned, call.clock.now());
    }
  }
}

/** A pool member's own headers may say that it has no room for more. */
export function noteRateLimits<Target>(call: Call<Target>, attempt: Attempt<Target>): void {
  const { route, signs, sendsCredentials, lease } = attempt;
  if (route.entry.pool === undefined || !signs.headers || sendsCredentials) return;
  const waitMs = spentUntilMs(signs.headers);
  if (waitMs)
    lease.state.stats.spentUntil = Math.max(lease.state.stats.spentUntil, call.clock.now() + waitMs);
}

export function settleAnswered<Target>(call: Call<Target>, attempt: Attempt<Target>): void {
  if (attempt.ended) return;
  const { latency, signs, timer, lease, route } = attempt;
  if (!attempt.hasOutput) attempt.noteOutput();
  const now = call.clock.now();
  latency.noteWholeAnswer(timer.longestGapMs, signs.reasoningChunks, signs.reasoningTokens);
  call.memory.busyAt = now;
  attempt.end(now);
  if (lease.succeed(now)) call.emit({ type: 'recovery', route: route.name });
}

/** `isResumed`: another attempt is finishing the answer, so the caller loses little. */
export function settleFailed<Target>(
  call: Call<Target>,
  attempt: Attempt<Target>,
  diagnosis: Diagnosis,
  isResumed = false,
): void {
  attempt.abort();
  attempt.end(call.clock.now(), outcomeOf(diagnosis));
  const hungMs = diagnosis.code === 'TIMEOUT' ? attempt.record.durationMs : 0;
  if (isCallersOwnFault(attempt, diagnosis)) attempt.lease.release();
  else report(call, attempt, diagnosis, { hungMs, ...(isResumed && { probeCost: 'a resume' }) });
}

/** A later route answered while this one was silent. Only a second such loss in a row benches it. */
export function settleOvertaken<Target>(call: Call<Target>, attempt: Attempt<Target>): void {
  const now = call.clock.now();
  const { lease, latency, hasOutput } = attempt;
  const waitedMs = attempt.timer.silentMsAt(now);
  attempt.abort();
  attempt.end(now, { code: 'TIMEOUT', cancelled: true });
  if (hasOutput) {
    if (call.policy.recovery === 'adaptive') report(call, attempt, TIMED_OUT, { probeCost: 'a resume' });
  } else {
    const { bench } = lease.state;
    if (bench && lease.followsTimeOut) bench.silentCallMs = Math.max(bench.silentCallMs, waitedMs);
    const out = attempt.states.filter((state) => state.watchSilence().noteLoss(attempt));
    for (const state of out) reportSilence(call, attempt, state, { isConfirmed: true });
    if (out.length > 0) latency.forgetLosses();
    else if (!lease.seen?.until && !lease.benchedSince) latency.noteLoss(waitedMs);
  }
  lease.release();
}

/** The attempt is no longer needed, through no fault of its route. */
export function settleCancelled<Target>(
  call: Call<Target>,
  attempt: Attempt<Target>,
  reason?: unknown,
): void {
  attempt.abort(reason);
  attempt.end(call.clock.now(), { cancelled: true });
  attempt.lease.release();
}

/** The caller has left. That is no failure, but a route that outlasts caller after caller is out. */
export function settleAbandoned<Target>(call: Call<Target>, attempt: Attempt<Target>, reason: unknown): void {
  const now = call.clock.now();
  const waitedMs = attempt.timer.silentMsAt(now);
  const { lease, route, hasOutput } = attempt;
  if (hasOutput && waitedMs >= GIVE_UP_THAT_COUNTS_MS && call.policy.recovery === 'adaptive') {
    // People also stop during an honest pause, so it takes as many of these to bench as of breaks that were resumed.
    report(call, attempt, TIMED_OUT, { probeCost: 'a resume' });
  } else if (!hasOutput && waitedMs >= GIVE_UP_THAT_COUNTS_MS) {
    if (lease.followsTimeOut) lease.state.benchProgress(now).callersLimitMs = waitedMs;
    const mayBeOverdue = call.hedgeDelayOn(route) !== false && route.entry.firstOutputTimeoutMs !== false;
    const isDeadline =
      (reason as Error | undefined)?.name === 'TimeoutError' && waitedMs >= DEADLINE_THAT_COUNTS_MS;
    // A call that cannot race is saved only by a bench.
    const needsBench =
      call.policy.recovery === 'adaptive' &&
      !(call.mayRacePast(attempt) && call.router.mayRaceElsewhere(route));
    for (const state of attempt.states) {
      const silence = state.watchSilence();
      silence.noteGiveUp(attempt);
      const isConfirmed = silence.outlastsCallers && mayBeOverdue;
      if (needsBench && (isConfirmed || (isDeadline && state === lease.state)))
        reportSilence(call, attempt, state, { isConfirmed, probeCost: 'a wait' });
    }
  }
  settleCancelled(call, attempt, reason);
}
