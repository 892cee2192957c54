import type { Chain } from '../chains/chain.ts';
import { FallchainError } from '../errors.ts';
import type { Attempt } from './attempt.ts';
import type { ChunkSource, Served, StreamRequest } from './request.ts';
import { Walk } from './walk.ts';

/** The most chunks held back from one attempt: before its first output, and in all under `commit: complete`. */
export const MAX_BOOKKEEPING_CHUNKS = 50_000;
export const MAX_HELD_CHUNKS = 500_000;

export function assertHoldable(count: number, routeName: string): void {
  if (count <= MAX_HELD_CHUNKS) return;
  const message = `${routeName} sent over ${MAX_HELD_CHUNKS} chunks, the most that commit: complete holds.`;
  throw new FallchainError('HOLD_LIMIT_EXCEEDED', message);
}

/** Takes a chunk, and says whether it wants another now. */
export type Sink<Chunk> = (chunk: Chunk) => boolean;

interface OpenStream<Target, Chunk> {
  readonly attempt: Attempt<Target>;
  readonly source: ChunkSource<Chunk>;
  /** The chunks held back and not yet delivered, last first. */
  readonly held: Chunk[];
  ended: boolean;
}

/** Walks a chain for a streamed call, and relays the serving attempt's chunks at the reader's pace. */
export class StreamWalk<Target, Chunk> implements AsyncIterable<Chunk> {
  readonly #walk: Walk<Target, OpenStream<Target, Chunk>>;
  readonly #request: StreamRequest<Target, Chunk>;
  #opening: Promise<Served<Target>> | undefined;
  #stream: OpenStream<Target, Chunk> | undefined;

  /** Throws the guards' errors. No attempt is made until `open`, `pump` or iteration. */
  constructor(chain: Chain<Target>, request: StreamRequest<Target, Chunk>) {
    this.#walk = new Walk(chain, request, true);
    this.#request = request;
  }

  /** Resolves once a route is committed to, and rejects with the walk's failure if none is. */
  open(): Promise<Served<Target>> {
    const walk = this.#walk;
    this.#opening ??= walk
      .run((attempt) => this.#holdBack(attempt))
      .then((stream) => {
        this.#stream = stream;
        stream.held.reverse();
        if (stream.ended) walk.conclude(stream.attempt);
        else walk.commit(stream.attempt);
        stream.attempt.pause();
        return { chainId: walk.chainId, attempt: stream.attempt, attempts: walk.attempts };
      });
    return this.#opening;
  }

  /** Feeds the sink until it has had enough (false) or the answer has ended well (true). One call at a time. */
  async pump(sink: Sink<Chunk>): Promise<boolean> {
    if (!this.#stream) await this.open();
    const stream = this.#stream as OpenStream<Target, Chunk>;
    const { attempt, held } = stream;
    if (held.length > 0 || !stream.ended) this.#walk.throwIfStopped();
    while (held.length > 0) if (!sink(held.pop() as Chunk)) return false;
    if (stream.ended) return true;
    try {
      attempt.awaitChunk();
      await attempt.limit(this.#read(stream, sink));
    } catch (error) {
      this.#walk.breakOff(attempt, error);
    }
    if (stream.ended) this.#walk.conclude(attempt);
    else attempt.pause();
    return stream.ended;
  }

  /** The reader has gone: aborts the attempt, and makes no other. */
  cancel(reason?: unknown): void {
    this.#walk.stop(reason ?? new DOMException('The stream was cancelled.', 'AbortError'));
  }

  [Symbol.asyncIterator](): AsyncIterator<Chunk, undefined> {
    let value: Chunk;
    const takeOne: Sink<Chunk> = (chunk) => {
      value = chunk;
      return false;
    };
    const toResult = (done: boolean): IteratorResult<Chunk, undefined> =>
      done ? { done, value: undefined } : { done, value };
    return {
      next: () => this.pump(takeOne).then(toResult),
      return: async () => {
        if (!this.#stream?.ended) this.cancel();
        return toResult(true);
      },
    };
  }

  async #holdBack(attempt: Attempt<Target>): Promise<OpenStream<Target, Chunk>> {
    const source = await this.#request.open(attempt);
    attempt.adopt(source);
    const stream: OpenStream<Target, Chunk> = { attempt, source, held: [], ended: false };
    const holdsAll = this.#walk.policy.commit === 'complete';
    const { signs, route } = attempt;
    attempt.awaitChunk();
    await this.#read(stream, (chunk) => {
      attempt.notePiece();
      const count = stream.held.push(chunk);
      if (!signs.output && count > MAX_BOOKKEEPING_CHUNKS) {
        throw new FallchainError(
          'TRANSPORT',
          `${route.name} sent over ${MAX_BOOKKEEPING_CHUNKS} chunks and no output.`,
        );
      }
      assertHoldable(count, route.name);
      return holdsAll || !signs.output;
    });
    return stream;
  }

  async #read(stream: OpenStream<Target, Chunk>, sink: Sink<Chunk>): Promise<void> {
    const { attempt, source } = stream;
    const { timesGaps } = attempt;
    const request = this.#request;
    for (;;) {
      const step = await source.next();
      if (step.done || attempt.ended) break;
      request.observe(step.value as Chunk, attempt);
      if (!sink(step.value as Chunk)) return;
      if (timesGaps) attempt.awaitChunk();
    }
    // Some hosts end an aborted stream as if it were whole.
    attempt.signal?.throwIfAborted();
    const { signs, route } = attempt;
    if (!signs.finish && (route.entry.requireFinish ?? signs.expectsFinish)) {
      throw new FallchainError('TRANSPORT', `The stream from ${route.name} ended without a finish marker.`);
    }
    stream.ended = true;
  }
}
