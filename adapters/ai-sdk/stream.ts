import { type Served, StreamWalk } from '../../src/internal.ts';
import type { ModelChain } from './chain-handle.ts';
import { Delivery } from './delivery.ts';
import { stateOf } from './observe-part.ts';
import type { Chunk } from './resume.ts';
import { PartsRequest } from './stream-request.ts';
import type { Member, Params, Part, StreamResult } from './types.ts';

/** How far we read ahead of the consumer. Pulling one part at a time would cost ten times as much a part. */
const READ_AHEAD_PARTS = 64;

type Controller = ReadableStreamDefaultController<Part>;

/** The SDK cuts a request's URL to its origin when `doStream` returns. Ours is filled in later, so we cut it. */
function withOriginOnly(request: StreamResult['request']): StreamResult['request'] {
  if (request?.url === undefined) return request;
  return { ...request, url: URL.parse(request.url)?.origin };
}

/** The source of the caller's stream. */
class WalkSource {
  readonly result: StreamResult;
  readonly #request: PartsRequest;
  readonly #walk: StreamWalk<Member, Chunk>;
  readonly #wantsRaw: boolean;
  #delivery: Delivery | undefined;
  #cancelled = false;
  /** Erroring a stream discards its queue, so a break waits until the queue has been read. */
  #broken: { error: unknown } | undefined;

  constructor(chain: ModelChain, params: Params) {
    this.#request = new PartsRequest(chain, params);
    this.#walk = new StreamWalk(chain, this.#request);
    this.#wantsRaw = params.includeRawChunks === true;
    // Returned before any route has answered, since the SDK starts `firstChunkMs` only then.
    this.result = { stream: new ReadableStream(this, { highWaterMark: 0 }), request: {}, response: {} };
    this.#walk.open().catch(() => {});
  }

  async pull(controller: Controller): Promise<void> {
    if (this.#broken) throw this.#broken.error;
    let room = READ_AHEAD_PARTS;
    try {
      this.#delivery ??= this.#begin(controller, await this.#walk.open());
      const delivery = this.#delivery;
      const ended = await this.#walk.pump((chunk) => {
        delivery.send(chunk);
        // Asking for the queue's size is slow, so it is asked only when the queue could be full.
        if (--room <= 0) room = READ_AHEAD_PARTS + (controller.desiredSize ?? 0);
        return room > 0;
      });
      if (!ended || this.#cancelled) return;
      delivery.flush();
      controller.close();
    } catch (error) {
      if (!this.#cancelled) this.#fail(controller, error);
    }
  }

  cancel(reason: unknown): void {
    this.#cancelled = true;
    this.#walk.cancel(reason);
  }

  #begin(controller: Controller, { attempt }: Served<Member>): Delivery {
    const { request, response } = stateOf(attempt);
    Object.assign(this.result.request ?? {}, withOriginOnly(request));
    Object.assign(this.result.response ?? {}, response);
    return new Delivery(controller, attempt.fitting, this.#wantsRaw);
  }

  /**
   * A failure is an error part, which the SDK can retry, and follows with a finish. A stream that throws can end a
   * server's process, so this one throws only where the bare model's would: on an abort, or on the primary's own
   * break after output.
   */
  #fail(controller: Controller, error: unknown): void {
    const request = this.#request;
    this.#delivery?.flush();
    const throws = request.signal?.aborted || (this.#delivery && request.isBareModelsBreak(error));
    if (!throws) {
      controller.enqueue({ type: 'error', error });
      controller.close();
    } else if ((controller.desiredSize ?? 0) < 0) {
      this.#broken = { error };
    } else {
      controller.error(error);
    }
  }
}

export async function stream(chain: ModelChain, params: Params): Promise<StreamResult> {
  return new WalkSource(chain, params).result;
}
