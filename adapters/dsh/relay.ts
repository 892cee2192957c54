import type { GenerateOptions, StreamChunk } from '@deepseek-ai/dsh-llm';
import { type AttemptRecord, attemptsOf } from '../../src/index.ts';
import { attachAttempts, type Chain, StreamWalk } from '../../src/internal.ts';
import type { ModelInfo } from './catalog.ts';
import { finalFailure } from './failure.ts';
import type { CallRoute } from './internals.ts';
import { wrapReplay } from './replay.ts';
import { ChunkRequest, type Finish } from './request.ts';

type ModelChain = Chain<ModelInfo>;
type Step = IteratorResult<StreamChunk, undefined>;

const DONE: Step = { done: true, value: undefined };

function routesNow({ fallbacks, binder, spec }: ModelChain): ReturnType<typeof binder.routeList>['routes'] {
  return binder.routeList(fallbacks.entriesAt(spec(), Date.now())).routes;
}

function hasHealthyRoute(chain: ModelChain): boolean {
  const benched = new Set(chain.fallbacks.status().map(({ routeId }) => routeId));
  return routesNow(chain).some(({ id }) => !benched.has(id));
}

/**
 * Walks the chain, and passes on the serving route's chunks. The last one is always the only `finish`.
 * It is no generator, which would add several promises to each chunk.
 */
export class Relay implements AsyncIterableIterator<StreamChunk, undefined> {
  readonly #options: GenerateOptions;
  readonly #callRoute: CallRoute;
  readonly #bind: () => Promise<ModelChain>;
  #chain: ModelChain | undefined;
  #walk: StreamWalk<ModelInfo, StreamChunk> | undefined;
  #latest: StreamChunk | undefined;
  #finish: Finish = { type: 'finish', reason: { kind: 'stop' } };
  #done = false;

  constructor(options: GenerateOptions, callRoute: CallRoute, bind: () => Promise<ModelChain>) {
    this.#options = options;
    this.#callRoute = callRoute;
    this.#bind = bind;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Step> {
    if (this.#done) return Promise.resolve(DONE);
    return (this.#walk?.pump(this.#take) ?? this.#start()).then(this.#pass, this.#fail);
  }

  async return(): Promise<Step> {
    if (!this.#done) this.#walk?.cancel();
    this.#done = true;
    return DONE;
  }

  async #start(): Promise<boolean> {
    this.#chain = await this.#bind();
    this.#walk = new StreamWalk(
      this.#chain,
      new ChunkRequest(this.#options, this.#callRoute, routesNow(this.#chain)),
    );
    if (this.#done) this.#walk.cancel();
    return this.#walk.pump(this.#take);
  }

  /** The finish waits for the walk to end, so a reader that stops at it cancels nothing. */
  readonly #take = (chunk: StreamChunk): boolean => {
    if (chunk.type === 'finish') this.#finish = chunk;
    else this.#latest = chunk;
    return chunk.type === 'finish';
  };

  readonly #pass = (ended: boolean): Step | Promise<Step> =>
    ended ? this.#succeed() : { done: false, value: this.#latest as StreamChunk };

  async #succeed(): Promise<Step> {
    const { attempt, attempts } = await (this.#walk as StreamWalk<ModelInfo, StreamChunk>).open();
    const replayState = wrapReplay(attempt.route.entry, this.#finish.replayState);
    return this.#end({ ...this.#finish, replayState }, attempts);
  }

  readonly #fail = (error: unknown): Step => {
    if (this.#done) return DONE;
    this.#done = true;
    const aborted = this.#options.signal?.aborted;
    const failure = aborted
      ? { message: 'The request was aborted.', code: 'ABORTED' }
      : finalFailure(error, () => this.#chain !== undefined && hasHealthyRoute(this.#chain));
    if (!failure) throw error;
    const finish: Finish = { type: 'finish', reason: { kind: aborted ? 'aborted' : 'error', failure } };
    return this.#end(finish, attemptsOf(error));
  };

  #end(finish: Finish, attempts: readonly AttemptRecord[]): Step {
    this.#done = true;
    attachAttempts(finish, attempts);
    return { done: false, value: finish };
  }
}
