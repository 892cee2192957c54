import type { LlmFailure, StreamChunk } from '@deepseek-ai/dsh-llm';
import { attemptsOf } from '../../src/index.ts';
import { attachAttempts } from '../../src/internal.ts';
import type { ChainCall } from './chain-call.ts';
import { finalFailure } from './failure.ts';

type Step = IteratorResult<StreamChunk, undefined>;

const DONE: Step = { done: true, value: undefined };
const ABORTED: LlmFailure = { message: 'The request was aborted.', code: 'ABORTED' };

/** A walk as dsh reads it: a failure is a last `finish` chunk. A generator would add several promises a chunk. */
export class ChainStream implements AsyncIterableIterator<StreamChunk, undefined> {
  readonly #signal: AbortSignal | undefined;
  readonly #prepare: () => Promise<ChainCall>;
  #call: ChainCall | undefined;
  #isDone = false;

  constructor(signal: AbortSignal | undefined, prepare: () => Promise<ChainCall>) {
    this.#signal = signal;
    this.#prepare = prepare;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<Step> {
    if (this.#isDone) return Promise.resolve(DONE);
    return (this.#call?.walk.next() ?? this.#start()).catch(this.#fail);
  }

  async return(): Promise<Step> {
    this.#isDone = true;
    return this.#call?.walk.return() ?? DONE;
  }

  async #start(): Promise<Step> {
    this.#call = await this.#prepare();
    if (this.#isDone) return DONE;
    await this.#call.open();
    return this.#call.walk.next();
  }

  readonly #fail = (error: unknown): Step => {
    if (this.#isDone) return DONE;
    this.#isDone = true;
    const isAborted = this.#signal?.aborted;
    const failure = isAborted ? ABORTED : (this.#call?.fail(error) ?? finalFailure(error, () => false));
    if (!failure) throw error;
    const finish: StreamChunk = {
      type: 'finish',
      reason: { kind: isAborted ? 'aborted' : 'error', failure },
    };
    attachAttempts(finish, attemptsOf(error));
    return { done: false, value: finish };
  };
}
