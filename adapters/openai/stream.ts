import { type OpenAI, OpenAIError } from 'openai';
import { Stream } from 'openai/core/streaming';
import { attachAttempts, type Chain, type StreamRequest, StreamWalk } from '../../src/internal.ts';
import { callersError } from './errors.ts';
import type { Reply, StreamState } from './types.ts';

type Step<Chunk> = IteratorResult<Chunk, undefined>;

const END: Step<never> = Object.freeze({ done: true, value: undefined });

/** Resolves with the caller's stream once a route is committed to. It ends and fails as the client's own does. */
export async function walkStream<Chunk>(
  chain: Chain<OpenAI>,
  request: StreamRequest<OpenAI, Chunk>,
): Promise<Reply<Stream<Chunk>>> {
  const walk = new StreamWalk(chain, request);
  const served = await walk.open();
  const controller = new AbortController();
  controller.signal.addEventListener('abort', () => walk.cancel());

  function fail(error: unknown): Step<Chunk> {
    // As on a bare client, `stream.controller.abort()` ends the loop as `break` would.
    if (controller.signal.aborted) return END;
    controller.abort();
    const thrown = callersError(error, request.signal);
    attachAttempts(thrown, served.attempts);
    throw thrown;
  }

  let isClaimed = false;
  function claim(): AsyncIterator<Chunk, undefined> {
    if (isClaimed) throw new OpenAIError('This stream has been consumed. Use `.tee()` to read it twice.');
    isClaimed = true;
    const chunks = walk[Symbol.asyncIterator]();
    return {
      next: () => chunks.next().catch(fail),
      return: async () => {
        controller.abort();
        return END;
      },
    };
  }

  const { route, state } = served.attempt;
  return { data: new Stream(claim, controller, route.target), served, props: (state as StreamState).props };
}
