import { FallchainError } from '../../src/index.ts';
import { type Chain, type Served, StreamWalk } from '../../src/internal.ts';
import { isMissingFinish } from './error-parts.ts';
import { StreamStamper } from './history/stamps.ts';
import { metadataOf } from './request.ts';
import { PartsRequest, stateOf } from './stream-request.ts';
import type { FinishPart, Member, Params, Part, StreamResult } from './types.ts';

/** How far we read ahead of the consumer. Pulling one part at a time would cost ten times as much a part. */
const READ_AHEAD_PARTS = 64;

type Controller = ReadableStreamDefaultController<Part>;

/** Feeds the caller's stream from the walk. */
class Relay {
  readonly result: StreamResult;
  readonly #request: PartsRequest;
  readonly #walk: StreamWalk<Member, Part>;
  readonly #wantsRaw: boolean;
  #served: Served<Member> | undefined;
  #stamper: StreamStamper | undefined;
  #finish: FinishPart | undefined;
  #modelNamed = false;
  #cancelled = false;
  /** Erroring a stream discards its queue, so a break waits until the queue has been read. */
  #broken: { error: unknown } | undefined;

  constructor(chain: Chain<Member>, params: Params) {
    this.#request = new PartsRequest(chain, params);
    this.#wantsRaw = params.includeRawChunks === true;
    this.#walk = new StreamWalk(chain, this.#request);
    // Returned before any route has answered, since the SDK starts `firstChunkMs` only then.
    this.result = { stream: new ReadableStream(this, { highWaterMark: 0 }), request: {}, response: {} };
    this.#walk.open().catch(() => {});
  }

  async pull(controller: Controller): Promise<void> {
    if (this.#broken) throw this.#broken.error;
    let room = READ_AHEAD_PARTS;
    try {
      this.#served ??= this.#adopt(await this.#walk.open());
      const stamper = this.#stamper;
      const ended = await this.#walk.pump((part) => {
        if (part.type === 'text-delta' || this.#passesNow(part))
          controller.enqueue(stamper?.pass(part) ?? part);
        // Asking for the queue's size is slow, so it is asked only when the queue could be full.
        if (--room <= 0) room = READ_AHEAD_PARTS + (controller.desiredSize ?? 0);
        return room > 0;
      });
      if (ended && !this.#cancelled) this.#close(controller, this.#served);
    } catch (error) {
      if (!this.#cancelled) this.#fail(controller, error);
    }
  }

  cancel(reason: unknown): void {
    this.#cancelled = true;
    this.#walk.cancel(reason);
  }

  #adopt(served: Served<Member>): Served<Member> {
    const { request, response } = stateOf(served.attempt);
    Object.assign(this.result.request ?? {}, request);
    Object.assign(this.result.response ?? {}, response);
    const { fitting } = served.attempt;
    if (fitting) this.#stamper = new StreamStamper(fitting.stamp);
    return served;
  }

  /** The finish part waits for the end of the stream, and an error part that got this far was waived. */
  #passesNow(part: Part): boolean {
    if (part.type === 'response-metadata' && part.modelId) this.#modelNamed = true;
    if (part.type === 'finish') this.#finish = part;
    if (part.type === 'raw') return this.#wantsRaw;
    return part.type === 'error' ? !isMissingFinish(part.error) : part.type !== 'finish';
  }

  #close(controller: Controller, served: Served<Member>): void {
    const finish = this.#finish;
    if (!this.#modelNamed)
      controller.enqueue({ type: 'response-metadata', modelId: served.attempt.route.entry.model });
    if (finish)
      controller.enqueue({ ...finish, providerMetadata: metadataOf(served, finish.providerMetadata) });
    controller.close();
  }

  /** A failure before output is an error part, which the SDK can retry. After it, it keeps the form it came in. */
  #fail(controller: Controller, error: unknown): void {
    const asPart = this.#served
      ? FallchainError.isInstance(error) || stateOf(this.#served.attempt).reported?.error === error
      : !this.#request.signal?.aborted;
    if (asPart) {
      controller.enqueue({ type: 'error', error });
      controller.close();
    } else if ((controller.desiredSize ?? 0) < 0) {
      this.#broken = { error };
    } else {
      controller.error(error);
    }
  }
}

export async function stream(chain: Chain<Member>, params: Params): Promise<StreamResult> {
  return new Relay(chain, params).result;
}
