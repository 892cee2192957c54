import type { ChunkSource } from '../../src/internal.ts';
import { parsedOrText, strayBodyError } from './errors.ts';
import type { StreamState } from './types.ts';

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
    if (step.done) throw strayBodyError(parsedOrText(await body.text()), response);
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

/** An error that the provider reports after the finish, such as a late filter, is still a failure. */
function endUnlessReported(error: unknown): { done: true } {
  if ('error' in Object(error)) throw error;
  return { done: true };
}

/** An attempt's chunks. A connection that breaks once the answer is whole costs no more than its usage. */
export function chunkSource(stream: AsyncIterable<unknown>, state: StreamState): ChunkSource<unknown> {
  const { response } = state.props;
  const isLabelled = response.headers.get('content-type')?.includes('text/event-stream');
  const iterator = stream[Symbol.asyncIterator]();
  const chunks: ChunkSource<unknown> = isLabelled ? iterator : unlessStrayBody(iterator, response);
  return {
    next: () => (state.isWhole ? chunks.next().then(undefined, endUnlessReported) : chunks.next()),
    return: async () => chunks.return?.(),
  };
}
