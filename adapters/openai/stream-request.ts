import type { OpenAI } from 'openai';
import type { ChunkSource, StreamRequest } from '../../src/internal.ts';
import { reportedError, strayBodyError } from './errors.ts';
import type { Stamper } from './history/types.ts';
import { ClientRequest } from './request.ts';
import type { Attempt, Reader, ResponseProps } from './types.ts';

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * The client reads an error body that came with status 200 as a stream of no events. Some servers mislabel
 * real streams, so a copy is kept until the first chunk settles which of the two this is.
 */
function unlessStrayBody(chunks: AsyncIterator<unknown>, response: Response): ChunkSource<unknown> {
  let copy: Response | undefined = response.clone();
  const dropCopy = (): void => {
    copy?.body?.cancel().catch(() => {});
    copy = undefined;
  };
  const first = async (body: Response): Promise<IteratorResult<unknown>> => {
    const step = await chunks.next();
    if (step.done) throw strayBodyError(parsed(await body.text()), response);
    dropCopy();
    return step;
  };
  return {
    next: () => (copy ? first(copy) : chunks.next()),
    return: async () => {
      dropCopy();
      await chunks.return?.();
    },
  };
}

export class ChunksRequest extends ClientRequest implements StreamRequest<OpenAI, unknown> {
  /** Each attempt's own HTTP exchange. */
  readonly exchanges: Map<Attempt, ResponseProps> = new Map();
  #read: Reader | undefined;
  #stamp: Stamper | undefined;

  async open(attempt: Attempt): Promise<ChunkSource<unknown>> {
    const { data, props } = await this.start<AsyncIterable<unknown>>(attempt);
    // A `fetch` that ignores its signal can answer after a later attempt has begun.
    if (!attempt.signal?.aborted) {
      this.#read = this.api.chunkReader(this.body);
      this.#stamp = this.history.stamperFor(attempt.fitting);
    }
    this.exchanges.set(attempt, props);
    attempt.signs.expectsFinish = true;
    const chunks = data[Symbol.asyncIterator]();
    const isLabelled = props.response.headers.get('content-type')?.includes('text/event-stream');
    return isLabelled ? chunks : unlessStrayBody(chunks, props.response);
  }

  observe(chunk: unknown, attempt: Attempt): void {
    if (typeof chunk !== 'object' || chunk === null) return;
    const error = this.#read?.(chunk as never, attempt.signs);
    if (error) throw reportedError(error, (this.exchanges.get(attempt) as ResponseProps).response);
    this.#stamp?.(chunk as never);
  }
}
