import { BaseCallbackHandler, type HandleLLMNewTokenCallbackFields } from '@langchain/core/callbacks/base';
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import { assertHoldable } from '../../src/internal.ts';
import { cutShort } from './chat-requests.ts';
import { isAdjustable } from './identity.ts';
import { overlay } from './overlay.ts';
import { eventIsOutput, finishIn, finishOfEvent, hasOutput } from './progress.ts';
import { reportToken } from './tracing.ts';

// A model inside another runnable has a run of its own, and its chunks never pass through the walk.

/** Notes the model runs that have shown part of an answer, through callbacks, and not ended it. */
export class TokenWatch extends BaseCallbackHandler {
  readonly name = 'FallchainTokenWatch';
  override awaitHandlers = true;
  readonly unfinished = new Set<string>();

  override handleLLMNewToken(
    token: string,
    _position: unknown,
    runId: string,
    _parent?: string,
    _tags?: string[],
    fields?: HandleLLMNewTokenCallbackFields,
  ): void {
    const chunk = fields?.chunk;
    if (token || (chunk && 'message' in chunk && hasOutput(chunk.message))) this.unfinished.add(runId);
  }

  override handleChatModelStreamEvent(event: ChatModelStreamEvent, runId: string): void {
    if (eventIsOutput(event)) this.unfinished.add(runId);
  }

  override handleLLMEnd(_output: unknown, runId: string): void {
    this.unfinished.delete(runId);
  }
}

/** How a model's streams are checked before anyone sees them. */
export interface StreamGuard {
  readonly route: string;
  /** The integrations end a cut stream as if it were whole. This makes it throw. */
  readonly requiresFinish: boolean;
  /** Shows no token until the answer is whole. */
  readonly holds: boolean;
}

async function* guarded<Piece>(
  pieces: AsyncIterable<Piece>,
  finishOf: (piece: Piece) => unknown,
  { route, requiresFinish, holds }: StreamGuard,
): AsyncGenerator<Piece> {
  const held: Piece[] = [];
  let finished = !requiresFinish;
  for await (const piece of pieces) {
    finished ||= Boolean(finishOf(piece));
    if (holds) assertHoldable(held.push(piece), route);
    else yield piece;
  }
  if (!finished) throw cutShort(route);
  yield* held;
}

export function guardStreams(model: BaseChatModel, guard: StreamGuard): BaseChatModel {
  if (!isAdjustable(model)) return model;
  return overlay(model, {
    async *_streamResponseChunks(
      ...[messages, options, run]: Parameters<BaseChatModel['_streamResponseChunks']>
    ) {
      // Given the run, the model would report each token as it arrives.
      for await (const chunk of guarded(model._streamResponseChunks(messages, options), finishIn, guard)) {
        yield chunk;
        if (run) await reportToken(run, chunk, 0);
      }
    },
    _streamChatModelEvents: (...args: Parameters<BaseChatModel['_streamChatModelEvents']>) =>
      guarded(model._streamChatModelEvents(...args), finishOfEvent, guard),
  });
}
