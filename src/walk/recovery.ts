import type { Chain } from '../chains/chain.ts';
import type { Diagnosis } from '../classify/types.ts';
import type { Policy } from '../config/types.ts';
import type { AttemptRecord } from '../events.ts';
import { isTransient } from '../health/bench-time.ts';
import type { Health } from '../health/health.ts';
import type { HealthRecord } from '../health/store.ts';
import type { Attempt } from './attempt.ts';
import type { Cursor } from './cursor.ts';
import { type Failure, outcomeOf } from './failure.ts';
import { repairHistory, repairVisit } from './repairs.ts';
import { Reporter } from './reporter.ts';
import type { WalkRequest } from './request.ts';
import { isTrigger, retryDelayMs } from './triggers.ts';
import type { Visit } from './visit.ts';

/** What a recovery needs of its walk. */
interface WalkState<Target> {
  readonly chain: Chain<Target>;
  readonly chainId: string;
  readonly policy: Policy;
  readonly request: WalkRequest<Target, never>;
  readonly cursor: Cursor<Target>;
  readonly attempts: AttemptRecord[];
  readonly stopped: { reason: unknown } | undefined;
}

/** A tenant's bad key must not spend the operator's, on this call or the next. */
function isCallersOwnFault(attempt: Attempt<unknown>, { code }: Diagnosis): boolean {
  return attempt.sendsCredentials && (code === 'AUTH' || code === 'QUOTA');
}

export function book(
  health: Health,
  attempt: Attempt<unknown>,
  failure: Diagnosis,
): HealthRecord | undefined {
  const { ticket } = attempt.visit;
  if (!isCallersOwnFault(attempt, failure)) return health.fail(ticket, failure, attempt.signs.output);
  health.release(ticket);
  return undefined;
}

/** The one place that decides what follows a failure before output: a repair, a retry, a switch or the end. */
export class Recovery<Target, Answer> {
  readonly #walk: WalkState<Target>;
  readonly #reporter: Reporter<Target>;
  readonly #failures: Failure<Answer>[] = [];
  #wake: (() => void) | undefined;

  constructor(walk: WalkState<Target>) {
    this.#walk = walk;
    this.#reporter = new Reporter(walk.chain, walk.chainId, walk.cursor);
  }

  /** The next visit, which may be the same one again, or else the failure that the caller gets. */
  async after(attempt: Attempt<Target>, failure: Failure<Answer>): Promise<Visit<Target> | Failure<Answer>> {
    const { policy, request, cursor } = this.#walk;
    const { visit, route } = attempt;
    const { diagnosis } = failure;
    const repair = repairVisit(visit, diagnosis, request) ?? repairHistory(visit, failure, cursor.fitter);
    attempt.end(outcomeOf(diagnosis, repair?.control));
    if (repair) {
      this.#reporter.repaired(route, repair.description);
      return visit;
    }
    // A probe has its answer after one failure, and its caller should not pay for more.
    const delayMs = visit.ticket.freeProbe ? undefined : retryDelayMs(policy, diagnosis, visit.retries++);
    if (delayMs === undefined) return this.#leave(attempt, failure);
    this.#reporter.retrying(route, diagnosis, delayMs);
    await this.#sleep(delayMs);
    return visit;
  }

  /** Ends the wait for a retry early. */
  wake(): void {
    this.#wake?.();
  }

  #leave(attempt: Attempt<Target>, failure: Failure<Answer>): Visit<Target> | Failure<Answer> {
    const { chain, policy, cursor, attempts } = this.#walk;
    const { route } = attempt;
    const { diagnosis } = failure;
    if (diagnosis.code === 'TIMEOUT') attempt.visit.ticket.hungMs = attempt.record.durationMs;
    const booked = book(chain.fallbacks.health, attempt, diagnosis);
    const isFirstEntry = route === cursor.routeList.routes[0];
    if (isCallersOwnFault(attempt, diagnosis) || !isTrigger(policy, diagnosis, isFirstEntry)) return failure;

    const routesTried = this.#failures.push(failure);
    cursor.ruleOut(route, `failed: ${diagnosis.code}`);
    if (diagnosis.code === 'CONTEXT_WINDOW_EXCEEDED' && !diagnosis.overAllowance) cursor.noteOverflow(route);
    const maySwitch = routesTried <= policy.maxSwitchesPerStep && !this.#walk.stopped;
    const next = maySwitch ? cursor.next(Date.now()) : undefined;
    if (next) {
      this.#reporter.switched(route, next.route, failure, booked);
      return next;
    }
    this.#reporter.exhausted(attempts);
    // A transient error is the one that a retry could cure, so a dead backup's 401 must not mask it.
    const transient = this.#failures.find((earlier) => isTransient(earlier.diagnosis.code));
    return transient ?? this.#failures[0] ?? failure;
  }

  #sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
