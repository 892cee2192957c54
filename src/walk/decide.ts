import type { Diagnosis } from '../classify/types.ts';
import type { Policy } from '../config/types.ts';
import type { HistoryPlanner } from '../history/planner.ts';
import type { AttemptPlan } from './attempt-plan.ts';
import type { Failure } from './failure.ts';
import { type Repaired, repairControl, repairHistory } from './repairs.ts';
import type { AnswerProgress, WalkRequest } from './request.ts';

const LONGEST_HINT_WAITED_MS = 10_000;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 8_000;
const MOST_RESUMES = 2;

/** All that a decision rests on, beside the failure. */
export interface Situation<Target> {
  readonly policy: Policy;
  readonly request: WalkRequest<Target, never, never>;
  readonly history: HistoryPlanner<Target> | undefined;
  readonly plan: AttemptPlan<Target>;
  readonly signs: AnswerProgress;
  /** The request was written for this route, or for its pool. */
  readonly isFirstEntry: boolean;
  /** No other attempt of the call is running. */
  readonly isAlone: boolean;
  /** Until the call's deadline. */
  readonly timeLeftMs: number;
  /** Set once output has reached the caller. */
  readonly delivered?: { readonly canResume: boolean; readonly resumes: number };
  /** From 0 to 1. */
  readonly jitter: number;
}

export type Decision<Target> =
  | { readonly action: 'repair'; readonly repair: Repaired<Target> }
  | { readonly action: 'retry'; readonly delayMs: number }
  /** `lastResort` is a repair to try when no other route has answered. */
  | { readonly action: 'switch'; readonly lastResort?: Repaired<Target> }
  | { readonly action: 'resume' }
  | { readonly action: 'surface' };

/** A tenant's bad key must not spend the operator's, on this call or the next. */
export const isCallersOwnFault = (on: { sendsCredentials: boolean }, { code }: Diagnosis): boolean =>
  on.sendsCredentials && (code === 'AUTH' || code === 'QUOTA');

/** Whether a failure moves the call to another route. */
export function isTrigger({ triggerCodes }: Policy, failure: Diagnosis, isFirstEntry: boolean): boolean {
  const { code, status, rawCodes = [], switches, endsWalk } = failure;
  if (switches !== undefined) return switches;
  // The request was written for the first entry, so only that entry can prove it wrong.
  if (!triggerCodes)
    return code === 'INVALID_REQUEST' ? !(isFirstEntry && endsWalk) : code !== 'CONTENT_FILTER';
  return ['ALL', code, `${status}`, ...rawCodes].some((name) => triggerCodes.includes(name.toUpperCase()));
}

/** How long to wait before trying the same route again, or undefined if it is not to be tried again. */
function retryDelayMs<Target>(
  failure: Diagnosis,
  { policy, plan, isAlone, jitter }: Situation<Target>,
): number | undefined {
  const { code, retryAfterMs } = failure;
  // A probe has its answer after one failure, and its caller should not pay for more.
  if (plan.retries >= policy.retries || plan.lease.isProbe || !isAlone) return undefined;
  if (code !== 'SERVER' && code !== 'TRANSPORT' && code !== 'RATE_LIMIT') return undefined;
  if (retryAfterMs !== undefined) return retryAfterMs <= LONGEST_HINT_WAITED_MS ? retryAfterMs : undefined;
  const ceiling = Math.min(FIRST_BACKOFF_MS * 2 ** plan.retries, LONGEST_BACKOFF_MS);
  return Math.round(ceiling * (0.5 + jitter / 2));
}

/** Whether another attempt may carry on from what the caller has. */
export function isResumable<Target>({ policy, request, signs, delivered }: Situation<Target>): boolean {
  const isPlainAnswer = !signs.unresumable && !signs.providerToolRan && !signs.refusal && !signs.finish;
  const isAllowed = policy.resume && delivered?.canResume === true && delivered.resumes < MOST_RESUMES;
  return isAllowed && isPlainAnswer && request.idempotent === true;
}

/** What follows a failure. It changes nothing. */
export function decide<Target>(failure: Failure, situation: Situation<Target>): Decision<Target> {
  const { policy, request, history, plan, signs, isFirstEntry, delivered } = situation;
  const { diagnosis } = failure;
  if (signs.providerToolRan) return { action: 'surface' };
  const switches = !isCallersOwnFault(plan, diagnosis) && isTrigger(policy, diagnosis, isFirstEntry);
  if (delivered) {
    const resumes = switches && diagnosis.code !== 'CONTENT_FILTER' && isResumable(situation);
    return { action: resumes ? 'resume' : 'surface' };
  }
  // The first entry's schema is the caller's own choice, and a backup that takes it is better than JSON mode.
  const keepsSchema = diagnosis.repair === 'responseFormat' && isFirstEntry;
  const repair = repairControl(plan, diagnosis, request) ?? repairHistory(plan, failure, history);
  if (repair && (repair.isStub || keepsSchema) && switches) return { action: 'switch', lastResort: repair };
  if (repair && !keepsSchema) return { action: 'repair', repair };
  const delayMs = retryDelayMs(diagnosis, situation);
  // At least half of a deadline is kept for the other routes.
  const isInTime =
    delayMs !== undefined && (!switches || situation.timeLeftMs - delayMs >= (policy.deadlineMs || 0) / 2);
  if (isInTime) return { action: 'retry', delayMs };
  return { action: switches ? 'switch' : 'surface' };
}
