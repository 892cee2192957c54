import type { Chain } from '../chains/chain.ts';
import type { Served, StreamRequest } from '../walk/request.ts';
import type { Reader, Sink } from './chunk-queue.ts';
import { Relay } from './relay.ts';

type Step<Chunk> = IteratorResult<Chunk, undefined>;

const DONE: Step<never> = Object.freeze({ done: true, value: undefined });

/** Walks a chain for a streamed call. Iterate it, or `pump` it, to get one whole answer's chunks. */
export class StreamWalk<Target, Chunk> implements AsyncIterableIterator<Chunk, undefined> {
  readonly #relay: Relay<Target, Chunk>;
  #opening: Promise<Served<Target>> | undefined;
  #isOpen = false;
  #isDone = false;
  #chunk: Chunk | undefined;
  /** The calls of `next` that have no answer yet. The branches of a `tee()` can ask at the same time. */
  readonly #waiting: { resolve(step: Step<Chunk>): void; reject(error: unknown): void }[] = [];

  /** Throws the guards' errors. No attempt is made until `open`, `pump` or iteration. */
  constructor(chain: Chain<Target>, request: StreamRequest<Target, Chunk>) {
    this.#relay = new Relay(chain, request);
  }

  /** Resolves once a route is committed to, and rejects with the walk's failure if none is. */
  open(): Promise<Served<Target>> {
    this.#opening ??= this.#relay.open().then((served) => {
      this.#isOpen = true;
      return served;
    });
    return this.#opening;
  }

  /** Feeds the sink until it has had enough (false) or the answer has ended well (true). One call at a time. */
  pump(sink: Sink<Chunk>): Promise<boolean> {
    return new Promise((resolve, reject) => this.#read({ sink, resolve, reject }));
  }

  /** The reader has gone: aborts the attempts, and makes no other. */
  cancel(reason?: unknown): void {
    this.#relay.cancel(reason ?? new DOMException('The stream was cancelled.', 'AbortError'));
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Step<Chunk>> {
    if (this.#isDone) return Promise.resolve(DONE);
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ resolve, reject }) === 1) this.#read(this.#iterating);
    });
  }

  async return(): Promise<Step<Chunk>> {
    this.#close();
    this.cancel();
    return DONE;
  }

  #read(reader: Reader<Chunk>): void {
    if (this.#isOpen) this.#relay.read(reader);
    else
      this.open()
        .then(() => this.#relay.read(reader))
        .catch(reader.reject);
  }

  #close(): void {
    this.#isDone = true;
    for (const { resolve } of this.#waiting.splice(0)) resolve(DONE);
  }

  readonly #iterating: Reader<Chunk> = {
    sink: (chunk) => {
      this.#chunk = chunk;
      return false;
    },
    resolve: (ended) => {
      if (ended) this.#close();
      else this.#waiting.shift()?.resolve({ done: false, value: this.#chunk as Chunk });
      if (this.#waiting.length > 0) this.#read(this.#iterating);
    },
    reject: (error) => {
      this.#waiting.shift()?.reject(error);
      this.#close();
    },
  };
}
