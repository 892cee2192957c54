import type { Timer } from '../clock.ts';
import type { FallchainError } from '../errors.ts';
import { isTransient } from '../health/bench-time.ts';
import type { Choice } from '../routing/router.ts';
import type { Attempt, AttemptOwner } from './attempt.ts';
import type { AttemptPlan, Resume } from './attempt-plan.ts';
import type { Call, StopListener } from './call.ts';
import { decide } from './decide.ts';
import { type Failure, failureOf, outcomeOf, readFailure } from './failure.ts';
import { type Loss, Losses } from './losses.ts';
import { isOut, isOverdue } from './overdue.ts';
import { Probe, watchOrdinaryProbe } from './probe.ts';
import type { Repaired } from './repairs.ts';
import { noteRateLimits, rememberRepairs, settleCancelled, settleFailed, settleOvertaken } from './settle.ts';

/** What an attempt gave. With a `failure` it does not win, but the caller gets it if nothing better comes. */
export interface Outcome<Target, Value> {
  readonly attempt: Attempt<Target>;
  readonly value: Value;
  readonly failure?: Failure | undefined;
}

/** Runs one attempt until it has something that the caller could be given. */
export type Serve<Target, Value> = (attempt: Attempt<Target>) => Promise<Outcome<Target, Value>>;

/**
 * Runs a call's attempts, keeps the first with acceptable output and cancels the rest. The next route starts
 * when an attempt fails, or beside one that is overdue.
 */
export class Race<Target, Value> implements AttemptOwner<Target>, StopListener {
  readonly #call: Call<Target>;
  readonly #serve: Serve<Target, Value>;
  readonly #resume: Resume | undefined;
  /** In the chain's order. */
  #running: Attempt<Target>[] = [];
  #resolve!: (outcome: Outcome<Target, Value>) => void;
  #reject!: (error: unknown) => void;
  #isOver = false;
  #losses: Losses<Outcome<Target, Value>> | undefined;
  #lastResort: Repaired<Target> | undefined;
  #retry: { timer: Timer; plan: AttemptPlan<Target> } | undefined;
  #hedgesPaidFor = 0;

  constructor(call: Call<Target>, serve: Serve<Target, Value>, resume?: Resume) {
    this.#call = call;
    this.#serve = serve;
    this.#resume = resume;
    call.stopListeners.push(this);
  }

  /** The winner's attempt is left open. */
  run(first: Choice<Target>, now: number): Promise<Outcome<Target, Value>> {
    return new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
      this.#start(first, now);
    });
  }

  /** The race is no longer needed, and its promise stays pending. */
  cancel(): void {
    this.#finish();
  }

  onTick(attempt: Attempt<Target>, now: number): void {
    const call = this.#call;
    const running = this.#running;
    if (attempt.lease.isProbe && call.mayRacePast(attempt)) watchOrdinaryProbe(attempt, call.policy, now);
    if (attempt !== running.at(-1) || this.#losses?.final || !isOverdue(call, attempt, now)) return;
    if (running.length > 1 && !running.every((other) => isOut(call, other, now))) return;
    const next = call.mayRacePast(attempt) && call.router.nextHedge(now);
    if (!next || (next.health.kind === 'drained' && !isOut(call, attempt, now))) return;
    // Leaving a route that other races have shown to be out, for one that answers, is no gamble.
    const { benchedSince } = attempt.lease;
    const isOutage = benchedSince !== undefined && isTransient(benchedSince);
    const isSafe = isOutage && next.health.kind === 'healthy' && !next.state.silence?.isOut;
    if (!isSafe && !call.hedgeBudget.take(now, running.length > 1)) return;
    if (!isSafe) this.#hedgesPaidFor++;
    call.emit({ type: 'hedge', from: attempt.route.name, to: next.route.name, afterMs: attempt.waitedMs });
    this.#begin(call.router.hedge(next, now, this.#resume), now);
  }

  onTimeLimit(attempt: Attempt<Target>, error: FallchainError): void {
    this.#threw(attempt, error);
  }

  /** While an attempt is running, the caller gets the host's own abort error, as on a bare model. */
  onStop(reason: unknown, isOurs: boolean): void {
    if (isOurs || this.#running.length === 0) this.#throw(reason);
  }

  #start({ plan, probes }: Choice<Target>, now: number): void {
    for (const probe of probes) new Probe(this.#call, probe, now).run(this.#serve);
    this.#begin(plan, now);
  }

  #begin(plan: AttemptPlan<Target>, now: number): void {
    const call = this.#call;
    if (call.stopped) {
      plan.lease.release();
      this.#throw(call.stopped.reason);
      return;
    }
    const attempt = call.begin(plan, this, now);
    if (this.#running.push(attempt) > 1) this.#running.sort((a, b) => a.plan.order - b.plan.order);
    attempt
      .run(this.#serve)
      .then(
        (outcome) => this.#returned(outcome),
        (error) => this.#threw(attempt, error),
      )
      .catch((error) => this.#throw(error));
    const delay = call.hedgeDelayOn(plan.route);
    if (delay === 0 || plan.lease.state.silence?.isOut || plan.lease.state.stats.allScopes?.silence?.isOut)
      this.onTick(attempt, now);
  }

  #returned(outcome: Outcome<Target, Value>): void {
    const { attempt, failure } = outcome;
    if (!this.#running.includes(attempt)) return;
    // A host that ignored the abort has answered, as it would have without a chain.
    if (this.#call.stopped) this.#give(outcome);
    else if (failure) this.#failed(attempt, failure, outcome);
    else this.#won(outcome);
  }

  #threw(attempt: Attempt<Target>, error: unknown): void {
    const call = this.#call;
    if (!this.#running.includes(attempt)) return;
    call.stopIfControlFlow(error);
    if (call.stopped) this.#throw(error);
    else this.#failed(attempt, readFailure(error, attempt.route, call), undefined);
  }

  #won(outcome: Outcome<Target, Value>): void {
    const call = this.#call;
    const { attempt } = outcome;
    const [earliest] = this.#running as [Attempt<Target>];
    if (attempt.plan.unproven.length > 0) rememberRepairs(call, attempt);
    noteRateLimits(call, attempt);
    if (earliest !== attempt) {
      const failure = failureOf(
        'TIMEOUT',
        `${earliest.route.name} was still silent when ${attempt.route.name} answered.`,
      );
      for (const overtaken of this.#running.splice(0, this.#running.indexOf(attempt))) {
        settleOvertaken(call, overtaken);
        call.router.putLast(overtaken.route);
      }
      this.#refundHedge(true);
      call.emitSwitch(earliest.route, attempt.plan, failure);
    }
    if (this.#hedgesPaidFor > 0) call.hedgeBudget.noteWaste();
    this.#running.shift();
    this.#give(outcome);
  }

  #failed(attempt: Attempt<Target>, failure: Failure, outcome: Outcome<Target, Value> | undefined): void {
    const call = this.#call;
    const { plan, route } = attempt;
    const { diagnosis } = failure;
    const position = this.#running.indexOf(attempt);
    const decision = decide(failure, call.situationOf(attempt, this.#running.length === 1));
    this.#running.splice(position, 1);
    if (decision.action === 'repair' || decision.action === 'retry') {
      attempt.abort();
      attempt.end(
        call.clock.now(),
        outcomeOf(diagnosis, decision.action === 'repair' ? decision.repair.control : undefined),
      );
      if (decision.action === 'repair') this.#repair(decision.repair, decision.repair.plan);
      else this.#retryLater({ ...plan, retries: plan.retries + 1 }, failure, decision.delayMs);
      return;
    }
    const lastResort = decision.action === 'switch' ? decision.lastResort : undefined;
    // A route that has room for a smaller request is not down.
    if (lastResort) plan.lease.release();
    settleFailed(call, attempt, diagnosis);
    call.router.ruleOut(route, diagnosis);
    this.#lastResort ??= lastResort;
    const loss = { order: plan.order, failure, outcome };
    this.#losses ??= new Losses();
    if (decision.action === 'switch') this.#losses.add(loss);
    else {
      this.#losses.final = loss;
      for (const later of this.#running.splice(position)) settleCancelled(call, later);
    }
    if (position === 0) this.#leave(attempt, failure, this.#losses);
  }

  /** The earliest attempt has failed, so the call moves on or ends. */
  #leave(from: Attempt<Target>, failure: Failure, losses: Losses<Outcome<Target, Value>>): void {
    const call = this.#call;
    const [hedge] = this.#running;
    if (hedge) {
      this.#refundHedge(false);
      call.emitSwitch(from.route, hedge.plan, failure);
      return;
    }
    if (losses.final) {
      this.#surface(losses.final);
      return;
    }
    const now = call.clock.now();
    const next = call.router.next(now, this.#resume);
    const repair = this.#lastResort;
    if (next) {
      call.emitSwitch(from.route, next.plan, failure);
      this.#start(next, now);
    } else if (repair) {
      this.#lastResort = undefined;
      const { lease, order } = call.router.again(repair.plan.route, now, undefined, this.#resume);
      this.#repair(repair, { ...repair.plan, lease, order });
    } else {
      call.emit({ type: 'exhausted', attempts: call.attempts, candidates: call.router.listCandidates() });
      this.#surface(losses.toSurface());
    }
  }

  #repair({ description }: Repaired<Target>, plan: AttemptPlan<Target>): void {
    this.#call.emit({ type: 'repair', route: plan.route.name, change: description });
    this.#begin(plan, this.#call.clock.now());
  }

  #retryLater(plan: AttemptPlan<Target>, { diagnosis }: Failure, delayMs: number): void {
    const call = this.#call;
    const { code, status } = diagnosis;
    const timer = call.clock.setTimer(() => {
      this.#retry = undefined;
      this.#begin(plan, call.clock.now());
    }, delayMs);
    this.#retry = { timer, plan };
    call.emit({ type: 'retry', route: plan.route.name, code, status, delayMs });
  }

  #refundHedge(hasWon: boolean): void {
    if (this.#hedgesPaidFor === 0) return;
    this.#hedgesPaidFor--;
    this.#call.hedgeBudget.refund(hasWon);
  }

  #surface({ failure, outcome }: Loss<Outcome<Target, Value>>): void {
    if (outcome) this.#give(outcome);
    else this.#throw(failure.error);
  }

  #give(outcome: Outcome<Target, Value>): void {
    if (this.#finish()) this.#resolve(outcome);
  }

  #throw(error: unknown): void {
    if (this.#finish()) this.#reject(error);
  }

  /** Ends whatever is still running. False if the race was over already. */
  #finish(): boolean {
    if (this.#isOver) return false;
    this.#isOver = true;
    while (this.#running.length > 0) settleCancelled(this.#call, this.#running.pop() as Attempt<Target>);
    this.#losses = undefined;
    if (this.#retry) {
      this.#call.clock.clearTimer(this.#retry.timer);
      this.#retry.plan.lease.release();
    }
    return true;
  }
}
