import type { Chain } from '../chains/chain.ts';
import type { FallchainError } from '../errors.ts';
import type { Attempt, AttemptOwner } from './attempt.ts';
import { Call, type StopListener } from './call.ts';
import { decide, isResumable, type Situation } from './decide.ts';
import { failureOf } from './failure.ts';
import { assertFinished, type HeldStream, holdBack } from './hold-back.ts';
import { isOverdue } from './overdue.ts';
import { type Outcome, Race } from './race.ts';
import type { ChunkSource, Resumer, Served, StreamRequest } from './request.ts';
import { planResumption, type Resumption, tokensSpentBy } from './resume.ts';
import { settleAnswered, settleCancelled, settleFailed, settleOvertaken } from './settle.ts';

/** Takes a chunk, and says whether it wants another now. */
export type Sink<Chunk> = (chunk: Chunk) => boolean;

type Step<Chunk> = Awaited<ReturnType<ChunkSource<Chunk>['next']>>;

/** The attempt whose chunks are going to the caller. */
interface Serving<Target, Chunk> {
  readonly attempt: Attempt<Target>;
  readonly source: ChunkSource<Chunk>;
  /** Set if it took over from another. */
  readonly splice: ((chunk: Chunk) => readonly Chunk[]) | undefined;
  readonly onStep: (step: Step<Chunk>) => void;
  readonly onError: (error: unknown) => void;
  /** Where its own text starts in the answer. */
  readonly textBefore: number;
  isReading: boolean;
  /** No route could finish its answer while it was stalled. */
  isAlone: boolean;
}

/** Whoever is waiting for chunks. */
export interface Reader<Chunk> {
  readonly sink: Sink<Chunk>;
  /** `ended` is true if the answer has ended well, and false if the sink has had enough. */
  resolve(ended: boolean): void;
  reject(error: unknown): void;
}

/**
 * Passes the winning attempt's chunks to one reader at a time, at the reader's pace. If the attempt breaks or
 * stalls, another finishes its answer. It runs on callbacks, since each promise would cost every chunk.
 */
export class Relay<Target, Chunk> implements AttemptOwner<Target>, StopListener {
  readonly #call: Call<Target>;
  readonly #request: StreamRequest<Target, Chunk>;
  #resumer: Resumer<Target, Chunk> | undefined;
  #served: { chainId: string; attempt: Attempt<Target>; attempts: Served<Target>['attempts'] } | undefined;
  #serving: Serving<Target, Chunk> | undefined;
  #reader: Reader<Chunk> | undefined;
  #queue: Chunk[] = [];
  #queueAt = 0;
  #finalChunks: Chunk[] = [];
  #text = '';
  #tokensUsed = 0;
  #resumes = 0;
  #resumption: Resumption<Target, Chunk> | undefined;
  /** The break that the caller gets if no route finishes the answer. */
  #firstBreak: { error: unknown } | undefined;
  #ending: { error: unknown } | 'whole' | undefined;

  /** Throws the guards' errors. */
  constructor(chain: Chain<Target>, request: StreamRequest<Target, Chunk>) {
    this.#call = new Call(chain, request, true);
    this.#request = request;
  }

  /** Runs the race for the first output. */
  async open(): Promise<Served<Target>> {
    const call = this.#call;
    const { loading } = call.chain.fallbacks.store;
    if (loading) await loading;
    const now = loading ? call.clock.now() : call.startedAt;
    const first = call.start(now);
    try {
      const winner = await new Race(call, (attempt) => holdBack(call, this.#request, attempt)).run(
        first,
        now,
      );
      this.#resumer = call.policy.resume ? this.#request.resumer : undefined;
      this.#served = { chainId: call.chainId, attempt: winner.attempt, attempts: call.attempts };
      call.throwIfStopped();
      call.stopListeners.push(this);
      this.#serve(winner, undefined);
      return this.#served;
    } catch (error) {
      throw call.failWith(error);
    }
  }

  /** Only once `open` has resolved, and the reader before has had its answer. */
  read(reader: Reader<Chunk>): void {
    this.#reader = reader;
    // A stream that was held whole has stopped listening to the signal, and its caller may still abort.
    const { signal } = this.#request;
    if (this.#queueAt < this.#queue.length && signal?.aborted) {
      this.#call.stop(signal.reason);
      this.#fail(signal.reason);
    } else this.#feed();
  }

  /** The reader has gone: aborts the attempts, and makes no other. */
  cancel(reason: unknown): void {
    if (this.#ending === undefined) this.#call.stop(reason, true);
  }

  onStop(reason: unknown, isOurs: boolean): void {
    if (this.#ending !== undefined) return;
    this.#resumption?.cancel();
    if (isOurs || !this.#serving?.isReading) this.#fail(reason);
  }

  onTick(attempt: Attempt<Target>, now: number): void {
    const call = this.#call;
    const serving = this.#serving;
    if (serving?.attempt !== attempt || serving.isAlone || this.#resumption || !isOverdue(call, attempt, now))
      return;
    const mayResume = attempt.route.entry.idleTimeoutMs !== false && isResumable(this.#situation(attempt));
    const resumption = mayResume && call.mayRacePast(attempt) && this.#planResumption(serving);
    if (!resumption) return;
    const to = resumption.first.plan.route.name;
    call.emit({ type: 'hedge', from: attempt.route.name, to, afterMs: attempt.waitedMs });
    this.#resume(serving, resumption);
  }

  onTimeLimit(attempt: Attempt<Target>, error: FallchainError): void {
    if (this.#serving?.attempt === attempt) this.#serving.onError(error);
  }

  #serve(
    { attempt, value }: Outcome<Target, HeldStream<Chunk>>,
    splice: Serving<Target, Chunk>['splice'],
  ): void {
    const serving: Serving<Target, Chunk> = {
      attempt,
      splice,
      source: value.source,
      onStep: (step) => this.#onStep(serving, step),
      onError: (error) => this.#onBreak(serving, error),
      textBefore: this.#text.length,
      isReading: false,
      isAlone: false,
    };
    this.#serving = serving;
    attempt.owner = this;
    attempt.pause();
    let { repeated } = value;
    for (let chunk of value.held) {
      const text = repeated > 0 ? (this.#resumer?.textOf(chunk) ?? '') : '';
      if (text !== '') chunk = this.#resumer?.withText(chunk, text.slice(repeated)) ?? chunk;
      repeated -= text.length;
      this.#enqueue(serving, chunk);
    }
    if (value.ended) this.#finish(serving);
  }

  /** Gives the reader what is queued, then reads on if it wants more. */
  #feed(): void {
    const reader = this.#reader;
    if (!reader) return;
    const queue = this.#queue;
    while (this.#queueAt < queue.length) {
      if (!reader.sink(queue[this.#queueAt++] as Chunk)) {
        this.#release(reader);
        return;
      }
    }
    if (this.#queueAt > 0) {
      this.#queue = [];
      this.#queueAt = 0;
    }
    const ending = this.#ending;
    const serving = this.#serving;
    if (ending !== undefined) {
      this.#reader = undefined;
      if (ending === 'whole') reader.resolve(true);
      else reader.reject(ending.error);
    } else if (serving && !serving.isReading) {
      this.#readOn(serving);
    }
  }

  #release(reader: Reader<Chunk>): void {
    this.#reader = undefined;
    this.#serving?.attempt.pause();
    reader.resolve(false);
  }

  #readOn(serving: Serving<Target, Chunk>): void {
    serving.isReading = true;
    serving.attempt.awaitChunk();
    try {
      serving.source.next().then(serving.onStep, serving.onError);
    } catch (error) {
      serving.onError(error);
    }
  }

  #onStep(serving: Serving<Target, Chunk>, step: Step<Chunk>): void {
    if (serving !== this.#serving) return;
    const { attempt } = serving;
    const chunk = step.value as Chunk;
    const before = this.#resumption && attempt.progress();
    serving.isReading = false;
    let passes = false;
    try {
      if (step.done || attempt.ended) {
        assertFinished(attempt);
        this.#finish(serving);
      } else {
        this.#request.observe(chunk, attempt);
        if (serving.splice) this.#enqueue(serving, chunk);
        else passes = this.#admit(attempt, chunk);
      }
      // A stalled stream that speaks again keeps the call.
      if (before !== undefined && (attempt.progress() !== before || !isResumable(this.#situation(attempt)))) {
        this.#resumption?.cancel();
        this.#resumption = undefined;
      }
      const reader = this.#reader;
      if (!passes || !reader) {
        if (passes) this.#queue.push(chunk);
        this.#feed();
      } else if (!reader.sink(chunk)) this.#release(reader);
      else if (serving === this.#serving) this.#readOn(serving);
    } catch (error) {
      this.#onBreak(serving, error);
    }
  }

  /** Counts a chunk as delivered, or holds it if it would tell the caller that the answer is whole. */
  #admit(attempt: Attempt<Target>, chunk: Chunk): boolean {
    if (this.#request.isFinal?.(chunk)) {
      this.#finalChunks.push(chunk);
      return false;
    }
    const text = this.#resumer?.textOf(chunk) ?? '';
    this.#text += text;
    attempt.noteChunk(text);
    return true;
  }

  #enqueue({ attempt, splice }: Serving<Target, Chunk>, chunk: Chunk): void {
    for (const piece of splice ? splice(chunk) : [chunk])
      if (this.#admit(attempt, piece)) this.#queue.push(piece);
  }

  #finish({ attempt }: Serving<Target, Chunk>): void {
    const call = this.#call;
    this.#resumption?.cancel();
    settleAnswered(call, attempt);
    call.end();
    const held = this.#finalChunks;
    for (const chunk of this.#request.finalChunks?.(held, this.#served as Served<Target>) ?? held)
      this.#queue.push(chunk);
    this.#serving = undefined;
    this.#ending = 'whole';
  }

  #fail(error: unknown): void {
    this.#serving = undefined;
    if (this.#call.stopped) this.#queueAt = this.#queue.length;
    this.#ending = { error: this.#call.failWith(error) };
    this.#feed();
  }

  #onBreak(serving: Serving<Target, Chunk>, error: unknown): void {
    if (serving !== this.#serving) return;
    try {
      this.#resumeOrFail(serving, error);
    } catch {
      // An adapter could not build the request to go on. The caller still gets the break.
      this.#call.stop(error, true);
    }
  }

  #resumeOrFail(serving: Serving<Target, Chunk>, error: unknown): void {
    const call = this.#call;
    const { attempt } = serving;
    call.stopIfControlFlow(error);
    if (call.stopped) {
      this.#fail(error);
      return;
    }
    const failure = call.failureOf(error, attempt);
    const resumes = decide(failure, this.#situation(attempt)).action === 'resume' && !serving.isAlone;
    this.#serving = undefined;
    this.#firstBreak ??= { error };
    settleFailed(call, attempt, failure.diagnosis, resumes);
    call.router.ruleOut(attempt.route, failure.diagnosis);
    const running = this.#resumption;
    const resumption = resumes && (running ?? this.#planResumption(serving));
    if (!resumption) {
      running?.cancel();
      this.#fail(resumes || failure.diagnosis.code !== 'CONTENT_FILTER' ? this.#firstBreak.error : error);
      return;
    }
    call.emitSwitch(attempt.route, resumption.first.plan, failure);
    if (!running) this.#resume(serving, resumption);
  }

  #planResumption(serving: Serving<Target, Chunk>): Resumption<Target, Chunk> | undefined {
    const delivered = { text: this.#text, tokensUsed: this.#tokensUsedWith(serving) };
    return planResumption(this.#call, this.#request, serving.attempt, delivered);
  }

  #resume(from: Serving<Target, Chunk>, resumption: Resumption<Target, Chunk>): void {
    this.#resumption = resumption;
    resumption
      .start()
      .then((winner) => {
        if (this.#resumption !== resumption || this.#ending !== undefined) {
          // The stalled stream spoke between the seam and this moment.
          if (winner) settleCancelled(this.#call, winner.attempt);
          return;
        }
        this.#resumption = undefined;
        if (winner) this.#takeOver(from, winner);
        else if (from === this.#serving) from.isAlone = true;
        else this.#fail(this.#call.stopped ? this.#call.stopped.reason : this.#firstBreak?.error);
      })
      .catch((error) => this.#call.stop(error, true));
  }

  #takeOver(from: Serving<Target, Chunk>, winner: Outcome<Target, HeldStream<Chunk>>): void {
    const call = this.#call;
    const broken = from.attempt;
    if (!broken.ended) {
      const failure = failureOf('TIMEOUT', `${broken.route.name} stalled in the middle of its answer.`);
      settleOvertaken(call, broken);
      call.router.ruleOut(broken.route, failure.diagnosis);
      call.hedgeBudget.refund();
      call.emitSwitch(broken.route, winner.attempt.plan, failure);
    }
    this.#resumes++;
    this.#tokensUsed = this.#tokensUsedWith(from);
    this.#finalChunks = [];
    if (this.#served) this.#served.attempt = winner.attempt;
    this.#serve(winner, this.#resumer?.splice(broken, winner.attempt));
    this.#feed();
  }

  #tokensUsedWith({ attempt, textBefore }: Serving<Target, Chunk>): number {
    return this.#tokensUsed + tokensSpentBy(attempt, this.#text.slice(textBefore));
  }

  #situation(attempt: Attempt<Target>): Situation<Target> {
    const delivered = { canResume: this.#resumer !== undefined, resumes: this.#resumes };
    return { ...this.#call.situationOf(attempt, true), delivered };
  }
}
