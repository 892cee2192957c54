import type { Choice } from '../routing/router.ts';
import type { Attempt } from '../walk/attempt.ts';
import type { AttemptPlan, Resume } from '../walk/attempt-plan.ts';
import type { Call } from '../walk/call.ts';
import { decide, isResumable, type Situation } from '../walk/decide.ts';
import { type Failure, failureOf } from '../walk/failure.ts';
import { isOverdue } from '../walk/overdue.ts';
import { type Outcome, Race } from '../walk/race.ts';
import type { StreamRequest } from '../walk/request.ts';
import { settleCancelled, settleFailed, settleOvertaken } from '../walk/settle.ts';
import { type HeldStream, holdBack } from './hold-back.ts';
import { continuationOf, Seam } from './seam.ts';

/** Low, so that the estimate is high and the whole answer stays within the caller's limit. */
const BYTES_PER_TOKEN = 3;

export type HeldOutcome<Target, Chunk> = Outcome<Target, HeldStream<Chunk>>;

/** What the relay does once a resume is decided. */
export interface ResumeListener<Target, Chunk> {
  onTakeOver(broken: Attempt<Target>, winner: HeldOutcome<Target, Chunk>): void;
  onFailure(error: unknown): void;
}

/** Finds another attempt to finish a stream that has broken or stalled after output. */
export class Resumption<Target, Chunk> {
  /** The race to finish the answer, while there is one. */
  running: { race: Race<Target, HeldStream<Chunk>>; first: AttemptPlan<Target> } | undefined;
  readonly #call: Call<Target>;
  readonly #request: StreamRequest<Target, Chunk>;
  readonly #listener: ResumeListener<Target, Chunk>;
  /** The text and the tokens of the attempts before the present one. */
  #before = { textLength: 0, tokens: 0 };
  #resumes = 0;
  /** The break that the caller gets if no route finishes the answer. */
  #firstBreak: Failure | undefined;
  /** How much text the caller had when no route could finish a stalled answer. */
  #failedAtLength = -1;

  constructor(
    call: Call<Target>,
    request: StreamRequest<Target, Chunk>,
    listener: ResumeListener<Target, Chunk>,
  ) {
    this.#call = call;
    this.#request = request;
    this.#listener = listener;
  }

  mayResume(attempt: Attempt<Target>): boolean {
    return isResumable(this.#situation(attempt));
  }

  /** Starts another route beside an attempt that is overdue. `text` is what the caller has. */
  considerStall(attempt: Attempt<Target>, text: string, now: number): void {
    const call = this.#call;
    if (this.running || attempt.route.entry.idleTimeoutMs === false || !isOverdue(call, attempt, now)) return;
    if (text.length === this.#failedAtLength || !this.mayResume(attempt) || !call.mayRacePast(attempt))
      return;
    const resume = this.#resumeOf(attempt, text);
    const next = call.router.nextHedge(now);
    if (!resume || (!next && attempt.plan.isRepeat) || !call.hedgeBudget.take(now, false)) return;
    const plan = next ? call.router.hedge(next, now, resume) : this.#repeat(attempt, resume, now);
    call.emit({ type: 'hedge', from: attempt.route.name, to: plan.route.name, afterMs: attempt.waitedMs });
    this.#start(attempt, { plan, probes: [] }, text, now);
  }

  /** Settles the attempt that broke, and has another finish its answer or else fails the call. */
  handleBreak(attempt: Attempt<Target>, failure: Failure, text: string): void {
    const call = this.#call;
    const { diagnosis } = failure;
    const resumes =
      text.length !== this.#failedAtLength && decide(failure, this.#situation(attempt)).action === 'resume';
    // A filter is the caller's to see, whatever broke before it.
    if (!this.#firstBreak || diagnosis.code === 'CONTENT_FILTER') this.#firstBreak = failure;
    settleFailed(call, attempt, diagnosis, resumes);
    call.router.ruleOut(attempt.route, diagnosis);
    if (resumes && this.running) {
      call.emitSwitch(attempt.route, this.running.first, failure);
      return;
    }
    const now = call.clock.now();
    const resume = resumes && this.#resumeOf(attempt, text);
    // A route that has just been answering is a better hope than one that is benched.
    let next =
      resume && (attempt.plan.isRepeat || call.router.hasHealthyRoute(now)) && call.router.next(now, resume);
    if (resume && !attempt.plan.isRepeat) next ||= { plan: this.#repeat(attempt, resume, now), probes: [] };
    if (next) {
      call.emitSwitch(attempt.route, next.plan, failure);
      this.#start(attempt, next, text, now);
    } else {
      this.cancel();
      this.#listener.onFailure(this.#firstBreak.error);
    }
  }

  cancel(): void {
    this.running?.race.cancel();
    this.running = undefined;
  }

  /** Undefined if the caller's output limit is spent. A stream that broke reports no usage, so it is estimated. */
  #resumeOf({ signs, route }: Attempt<Target>, text: string): Resume | undefined {
    const bytes = new TextEncoder().encode(text.slice(this.#before.textLength)).length;
    const estimate = Math.ceil(bytes / BYTES_PER_TOKEN) + signs.reasoningChunks;
    const tokensUsed = this.#before.tokens + Math.max(signs.usage?.outputTokens ?? 0, estimate);
    if (tokensUsed >= (this.#request.controls?.(route).maxTokens ?? Infinity)) return undefined;
    return { continuation: continuationOf(text), tokensUsed };
  }

  /** With no other route, the same one is asked. */
  #repeat({ route, ended }: Attempt<Target>, resume: Resume, now: number): AttemptPlan<Target> {
    return { ...this.#call.router.again(route, now, ended ? undefined : 'hedge', resume), isRepeat: true };
  }

  #start(from: Attempt<Target>, first: Choice<Target>, text: string, now: number): void {
    const call = this.#call;
    const serve = (attempt: Attempt<Target>): Promise<HeldOutcome<Target, Chunk>> =>
      holdBack(call, this.#request, attempt, text === '' ? undefined : new Seam(text));
    const running = { race: new Race(call, serve, first.plan.resume), first: first.plan };
    this.running = running;
    const end = (winner: HeldOutcome<Target, Chunk> | undefined): void => {
      if (this.running !== running) {
        // The stalled stream spoke again just after the seam was made.
        if (winner) settleCancelled(call, winner.attempt);
        return;
      }
      this.running = undefined;
      if (winner) this.#takeOver(from, winner, text);
      else if (from.ended) this.#listener.onFailure(this.#firstBreak?.error);
      else this.#failedAtLength = text.length;
    };
    running.race
      .run(first, now)
      .then(
        (outcome) => end(outcome.failure ? undefined : outcome),
        () => end(undefined),
      )
      .catch((error) => call.stop(error, true));
  }

  #takeOver(from: Attempt<Target>, winner: HeldOutcome<Target, Chunk>, text: string): void {
    const call = this.#call;
    const { plan } = winner.attempt;
    if (!from.ended) {
      const failure = failureOf('TIMEOUT', `${from.route.name} stalled in the middle of its answer.`);
      settleOvertaken(call, from);
      call.router.ruleOut(from.route, failure.diagnosis);
      call.hedgeBudget.refund(true);
      call.emitSwitch(from.route, plan, failure);
    }
    this.#resumes++;
    this.#before = { textLength: text.length, tokens: plan.resume?.tokensUsed ?? 0 };
    this.#listener.onTakeOver(from, winner);
  }

  #situation(attempt: Attempt<Target>): Situation<Target> {
    const delivered = { canResume: this.#request.resumer !== undefined, resumes: this.#resumes };
    return { ...this.#call.situationOf(attempt, true), delivered };
  }
}
