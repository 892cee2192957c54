import type { Chain } from '../chains/chain.ts';
import type { FallchainError } from '../errors.ts';
import type { Attempt, AttemptOwner } from '../walk/attempt.ts';
import { Call, type StopListener } from '../walk/call.ts';
import { readFailure } from '../walk/failure.ts';
import { Race } from '../walk/race.ts';
import type { ChunkSource, Resumer, Served, StreamRequest } from '../walk/request.ts';
import { settleAnswered } from '../walk/settle.ts';
import { ChunkQueue, type Reader } from './chunk-queue.ts';
import { assertFinished, holdBack } from './hold-back.ts';
import { type HeldOutcome, type ResumeListener, Resumption } from './resume.ts';

type Step<Chunk> = Awaited<ReturnType<ChunkSource<Chunk>['next']>>;

/** The attempt whose chunks are going to the caller. */
interface Serving<Target, Chunk> {
  readonly attempt: Attempt<Target>;
  readonly source: ChunkSource<Chunk>;
  /** Set if it took over from another. */
  readonly splice: ((chunk: Chunk) => readonly Chunk[]) | undefined;
  readonly onStep: (step: Step<Chunk>) => void;
  readonly onError: (error: unknown) => void;
  isReading: boolean;
}

/**
 * Passes the winning attempt's chunks on at the reader's pace, and checks that the answer ends well. It runs on
 * callbacks, since each promise would cost every chunk.
 */
export class Relay<Target, Chunk>
  implements AttemptOwner<Target>, StopListener, ResumeListener<Target, Chunk>
{
  readonly #call: Call<Target>;
  readonly #request: StreamRequest<Target, Chunk>;
  readonly #queue = new ChunkQueue<Chunk>();
  readonly #resumption: Resumption<Target, Chunk>;
  #resumer: Resumer<Target, Chunk> | undefined;
  #served!: { -readonly [Key in keyof Served<Target>]: Served<Target>[Key] };
  #serving: Serving<Target, Chunk> | undefined;
  #finalChunks: Chunk[] = [];
  /** What the caller has, if the stream can be resumed. */
  #text = '';

  /** Throws the guards' errors. */
  constructor(chain: Chain<Target>, request: StreamRequest<Target, Chunk>) {
    this.#call = new Call(chain, request, true);
    this.#request = request;
    this.#resumption = new Resumption(this.#call, request, this);
  }

  /** Runs the race for the first output. */
  async open(): Promise<Served<Target>> {
    const call = this.#call;
    const { loading } = call.chain.fallbacks.store;
    if (loading) await loading;
    const now = call.clock.now();
    const first = call.start(now);
    try {
      const race = new Race(call, (attempt) => holdBack(call, this.#request, attempt));
      const winner = await race.run(first, now);
      call.throwIfStopped();
      call.stopListeners.push(this);
      this.#resumer = call.policy.resume ? this.#request.resumer : undefined;
      this.#served = { chainId: call.chainId, attempt: winner.attempt, attempts: call.attempts };
      this.#serve(winner, undefined);
      return this.#served;
    } catch (error) {
      throw call.failWith(error);
    }
  }

  /** Only once `open` has resolved, and the reader before has had its answer. */
  read(reader: Reader<Chunk>): void {
    const { signal } = this.#request;
    this.#queue.reader = reader;
    // A stream that was held whole has stopped listening to the signal, and its caller may still abort.
    if (!this.#queue.isEmpty && signal?.aborted) {
      this.#call.stop(signal.reason);
      this.onFailure(signal.reason);
    } else this.#proceed(this.#queue.flush());
  }

  /** The reader has gone: aborts the attempts, and makes no other. */
  cancel(reason: unknown): void {
    if (this.#queue.ending === undefined) this.#call.stop(reason, true);
  }

  onStop(reason: unknown, isOurs: boolean): void {
    if (this.#queue.ending !== undefined) return;
    this.#resumption.cancel();
    if (isOurs || !this.#serving?.isReading) this.onFailure(reason);
  }

  onTick(attempt: Attempt<Target>, now: number): void {
    if (this.#serving?.attempt === attempt) this.#resumption.considerStall(attempt, this.#text, now);
  }

  onTimeLimit(attempt: Attempt<Target>, error: FallchainError): void {
    if (this.#serving?.attempt === attempt) this.#serving.onError(error);
  }

  onTakeOver(broken: Attempt<Target>, winner: HeldOutcome<Target, Chunk>): void {
    this.#finalChunks = [];
    this.#served.attempt = winner.attempt;
    this.#serve(winner, this.#resumer?.splice(broken, winner.attempt));
    this.#proceed(this.#queue.flush());
  }

  onFailure(error: unknown): void {
    this.#serving = undefined;
    if (this.#call.stopped) this.#queue.clear();
    this.#queue.ending = { error: this.#call.failWith(error) };
    this.#queue.flush();
  }

  #serve({ attempt, value }: HeldOutcome<Target, Chunk>, splice: Serving<Target, Chunk>['splice']): void {
    const serving: Serving<Target, Chunk> = {
      attempt,
      splice,
      source: value.source,
      onStep: (step) => this.#onStep(serving, step),
      onError: (error) => this.#onBreak(serving, error),
      isReading: false,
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
    if (value.ended) this.#finish(attempt);
  }

  /** Reads the next chunk if a reader wants one. */
  #proceed(isWanted: boolean): void {
    const serving = this.#serving;
    if (!serving || serving.isReading) return;
    if (!isWanted) {
      serving.attempt.pause();
      return;
    }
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
    const resumption = this.#resumption;
    const progress = resumption.running && attempt.progress();
    serving.isReading = false;
    let passes = false;
    try {
      if (step.done || attempt.ended) {
        assertFinished(attempt);
        this.#finish(attempt);
      } else {
        this.#request.observe(chunk, attempt);
        if (serving.splice) this.#enqueue(serving, chunk);
        else passes = this.#admit(attempt, chunk);
      }
      // A stalled stream that speaks again keeps the call.
      if (resumption.running && (attempt.progress() !== progress || !resumption.mayResume(attempt)))
        resumption.cancel();
      this.#proceed(passes ? this.#queue.pass(chunk) : this.#queue.flush());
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

  #finish(attempt: Attempt<Target>): void {
    this.#resumption.cancel();
    settleAnswered(this.#call, attempt);
    this.#call.end();
    const held = this.#finalChunks;
    for (const chunk of this.#request.finalChunks?.(held, this.#served) ?? held) this.#queue.push(chunk);
    this.#serving = undefined;
    this.#queue.ending = 'whole';
  }

  #onBreak(serving: Serving<Target, Chunk>, error: unknown): void {
    if (serving !== this.#serving) return;
    const call = this.#call;
    const { attempt } = serving;
    this.#serving = undefined;
    try {
      if (!call.stopped) call.stopIfControlFlow(error);
      if (call.stopped) this.onFailure(error);
      else this.#resumption.handleBreak(attempt, readFailure(error, attempt.route, call), this.#text);
    } catch {
      // An adapter could not build the request to go on. The caller still gets the break.
      call.stop(error, true);
    }
  }
}
