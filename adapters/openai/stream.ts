import { type OpenAI, OpenAIError } from 'openai';
import { Stream } from 'openai/core/streaming';
import type { AttemptRecord } from '../../src/index.ts';
import { attachAttempts, type Chain, StreamWalk } from '../../src/internal.ts';
import { callersError } from './errors.ts';
import type { ChunksRequest } from './stream-request.ts';
import type { Reply, ResponseProps } from './types.ts';

type Step = IteratorResult<unknown, undefined>;

const END: Step = Object.freeze({ done: true, value: undefined });

/** Hands the walk's chunks to the caller. An async generator would cost twice as much a chunk. */
class Relay implements AsyncIterator<unknown, undefined> {
  readonly controller = new AbortController();
  readonly #walk: StreamWalk<OpenAI, unknown>;
  readonly #signal: AbortSignal | undefined;
  readonly #attempts: readonly AttemptRecord[];
  #chunk: unknown;
  #claimed = false;
  #over = false;
  #reads = 0;
  #lastRead: Promise<Step> | undefined;

  constructor(walk: StreamWalk<OpenAI, unknown>, signal: AbortSignal | undefined, attempts: AttemptRecord[]) {
    this.#walk = walk;
    this.#signal = signal;
    this.#attempts = attempts;
    this.controller.signal.addEventListener('abort', () => {
      this.#over = true;
      walk.cancel();
    });
  }

  claim(): this {
    if (this.#claimed) throw new OpenAIError('This stream has been consumed. Use `.tee()` to read it twice.');
    this.#claimed = true;
    return this;
  }

  /** The branches of `tee()` can ask at the same time, and the walk takes one read at a time. */
  next(): Promise<Step> {
    const earlier = this.#reads++ > 0 ? this.#lastRead : undefined;
    this.#lastRead = earlier ? earlier.then(this.#read, this.#read) : this.#read();
    return this.#lastRead;
  }

  async return(): Promise<Step> {
    if (!this.#over) this.controller.abort();
    return END;
  }

  readonly #read = (): Promise<Step> =>
    (this.#over ? Promise.resolve(true) : this.#walk.pump(this.#take)).then(this.#deliver, this.#fail);

  readonly #take = (chunk: unknown): boolean => {
    this.#chunk = chunk;
    return false;
  };

  readonly #deliver = (ended: boolean): Step => {
    this.#reads--;
    this.#over ||= ended;
    return this.#over ? END : { done: false, value: this.#chunk };
  };

  readonly #fail = (error: unknown): Step => {
    this.#reads--;
    // As on a bare client, `stream.controller.abort()` ends the loop as `break` would.
    if (this.#over) return END;
    this.controller.abort();
    const thrown = callersError(error, this.#signal);
    attachAttempts(thrown, this.#attempts);
    throw thrown;
  };
}

/** Resolves with the caller's stream once a route is committed to. */
export async function walkStream(
  chain: Chain<OpenAI>,
  request: ChunksRequest,
): Promise<Reply<Stream<unknown>>> {
  const walk = new StreamWalk(chain, request);
  const { attempt, attempts } = await walk.open();
  const relay = new Relay(walk, request.signal, attempts);
  const data = new Stream(() => relay.claim(), relay.controller, attempt.route.target);
  return { data, attempts, props: request.exchanges.get(attempt) as ResponseProps };
}
