import type { Chain } from '../chains/chain.ts';
import { assertDispatchable, describeCandidates } from '../chains/route-list.ts';
import { diagnoseError } from '../classify/index.ts';
import type { Policy } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { AttemptRecord } from '../events.ts';
import { callHook } from '../logger.ts';
import { Attempt } from './attempt.ts';
import { attachAttempts } from './attempts-of.ts';
import { Cursor } from './cursor.ts';
import { type Failure, hollowAnswer, outcomeOf } from './failure.ts';
import { rememberRepair } from './learned-limits.ts';
import { book, Recovery } from './recovery.ts';
import { Reporter } from './reporter.ts';
import type { WalkRequest } from './request.ts';
import type { Visit } from './visit.ts';

/** A caller's deadline shorter than this says more about the caller than about the route. */
const SILENCE_THAT_COUNTS_MS = 10_000;

/** One request's way through a chain: it makes the attempts, and ends them when the caller stops. */
export class Walk<Target, Answer> {
  readonly attempts: AttemptRecord[] = [];
  readonly chainId: string;
  readonly policy: Policy;
  readonly chain: Chain<Target>;
  readonly request: WalkRequest<Target, never>;
  readonly cursor: Cursor<Target>;
  stopped: { reason: unknown } | undefined;
  readonly #streams: boolean;
  #now = Date.now();
  #current: Attempt<Target> | undefined;
  #recovery: Recovery<Target, Answer> | undefined;
  #onCallerAbort: (() => void) | undefined;

  /** Throws the guards' errors, before any attempt. */
  constructor(chain: Chain<Target>, request: WalkRequest<Target, never>, streams: boolean) {
    const spec = chain.spec();
    const routeList = chain.binder.routeList(chain.fallbacks.entriesAt(spec, this.#now));
    assertDispatchable(spec.id, routeList);
    this.chainId = spec.id;
    this.policy = chain.fallbacks.config.policy;
    this.chain = chain;
    this.request = request;
    this.#streams = streams;
    this.cursor = new Cursor(chain, routeList, request);
  }

  /**
   * Tries routes until `serve` returns an answer worth keeping. `serve` ends a whole answer with `conclude`,
   * and leaves the attempt open if a stream is still running.
   */
  async run(serve: (attempt: Attempt<Target>) => PromiseLike<Answer>): Promise<Answer> {
    const { loading } = this.chain.fallbacks.store;
    if (loading) await loading;
    let visit: Visit<Target> | undefined = this.#firstVisit();
    for (;;) {
      const attempt = this.#begin(visit);
      let failure: Failure<Answer> | undefined;
      try {
        const { telemetry } = attempt;
        const answer = await attempt.limit(
          telemetry?.within ? telemetry.within(() => serve(attempt)) : serve(attempt),
        );
        failure = hollowAnswer(attempt, answer, this.request);
        if (!failure) {
          if (visit.unproven)
            for (const repair of visit.unproven)
              rememberRepair(this.chain.fallbacks.store, visit.route, repair);
          return answer;
        }
      } catch (error) {
        failure = this.#failureOf(error);
      }
      attempt.abort();
      this.#recovery ??= new Recovery(this);
      const next: Visit<Target> | Failure<Answer> = await this.#recovery.after(attempt, failure);
      if ('diagnosis' in next) return this.#surface(next);
      visit = next;
      this.#now = Date.now();
    }
  }

  /** Output is on its way to the caller: from here on, no other route can serve. */
  commit(attempt: Attempt<Target>): void {
    this.chain.fallbacks.health.succeed(attempt.visit.ticket, false);
  }

  /** The attempt's answer is whole. */
  conclude(attempt: Attempt<Target>): void {
    if (!attempt.ended) this.chain.fallbacks.health.succeed(attempt.visit.ticket, true);
    attempt.end();
    this.#stopListening();
  }

  /** Books a failure that came after output, and throws it. */
  breakOff(attempt: Attempt<Target>, error: unknown): never {
    const { diagnosis } = this.#failureOf(error);
    attempt.abort();
    attempt.end(outcomeOf(diagnosis));
    book(this.chain.fallbacks.health, attempt, diagnosis);
    this.#throw(error);
  }

  /** The caller has aborted or stopped reading. That is no failure, unless it waited long on a silent route. */
  stop(reason: unknown): void {
    if (this.stopped) return;
    this.stopped = { reason };
    this.#stopListening();
    this.#recovery?.wake();
    const attempt = this.#current;
    if (!attempt || attempt.ended) return;
    attempt.abort(reason);
    attempt.end({ cancelled: true });
    const isDeadline = (reason as Error | undefined)?.name === 'TimeoutError';
    const hung = isDeadline && !attempt.signs.output && attempt.record.durationMs >= SILENCE_THAT_COUNTS_MS;
    const { health } = this.chain.fallbacks;
    if (hung && this.policy.recovery === 'adaptive') book(health, attempt, { code: 'TIMEOUT' });
    else health.release(attempt.visit.ticket);
  }

  throwIfStopped(): void {
    const { signal } = this.request;
    if (signal?.aborted) this.stop(signal.reason);
    if (this.stopped) throw this.stopped.reason;
  }

  #firstVisit(): Visit<Target> {
    this.throwIfStopped();
    const visit = this.cursor.next(this.#now);
    if (!visit) {
      const reasons = describeCandidates(this.cursor.candidates());
      throw new FallchainError(
        'NO_ROUTE_FITS',
        `No route of ${this.chainId} can take this request: ${reasons}.`,
      );
    }
    if (this.cursor.passedOver || this.cursor.ruledOut)
      new Reporter(this.chain, this.chainId, this.cursor).startedPast(visit.route);
    const { signal } = this.request;
    if (signal) {
      this.#onCallerAbort = () => this.stop(signal.reason);
      signal.addEventListener('abort', this.#onCallerAbort);
    }
    return visit;
  }

  #begin(visit: Visit<Target>): Attempt<Target> {
    if (this.stopped) {
      this.chain.fallbacks.health.release(visit.ticket);
      throw this.stopped.reason;
    }
    const attempt = new Attempt(visit, this.policy, this.request.signal, this.#streams, this.#now);
    this.#current = attempt;
    const number = this.attempts.push(attempt.record);
    const { telemetry } = this.chain.fallbacks.options;
    if (telemetry) {
      const { provider, model } = visit.route.entry;
      const start = {
        chain: this.chainId,
        role: this.chain.role,
        provider,
        model,
        number,
        streaming: this.#streams,
      };
      attempt.telemetry = callHook(() => telemetry.onAttempt?.(start));
    }
    return attempt;
  }

  /** Rethrows what is no failure: the caller's abort, and the host's control flow. */
  #failureOf(error: unknown): Failure<Answer> {
    if (this.request.isControlFlow?.(error)) this.stop(error);
    if (this.stopped) throw error;
    return { error, diagnosis: this.request.diagnose?.(error) ?? diagnoseError(error) };
  }

  #surface(failure: Failure<Answer>): Answer {
    if (!failure.answer) this.#throw(failure.error);
    this.#stopListening();
    return failure.answer.value;
  }

  #throw(error: unknown): never {
    this.#stopListening();
    attachAttempts(error, this.attempts);
    throw error;
  }

  #stopListening(): void {
    if (this.#onCallerAbort) this.request.signal?.removeEventListener('abort', this.#onCallerAbort);
  }
}
