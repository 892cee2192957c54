import { BaseCallbackHandler, type HandleLLMNewTokenCallbackFields } from '@langchain/core/callbacks/base';
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import { assertHoldable } from '../../src/internal.ts';
import { overlay } from './overlay.ts';
import { eventIsOutput, hasOutput } from './progress.ts';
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

async function* whenWhole<Piece>(pieces: AsyncIterable<Piece>, route: string): AsyncGenerator<Piece> {
  const held: Piece[] = [];
  for await (const piece of pieces) assertHoldable(held.push(piece), route);
  yield* held;
}

/** A view of an adjustable model that shows no token until its answer is whole. */
export const holdingTokens = (model: BaseChatModel, route: string): BaseChatModel =>
  overlay(model, {
    async *_streamResponseChunks(
      ...[messages, options, run]: Parameters<BaseChatModel['_streamResponseChunks']>
    ) {
      // Given the run, the model would report each token as it arrives.
      for await (const chunk of whenWhole(model._streamResponseChunks(messages, options), route)) {
        yield chunk;
        if (run) await reportToken(run, chunk, 0);
      }
    },
    _streamChatModelEvents: (...args: Parameters<BaseChatModel['_streamChatModelEvents']>) =>
      whenWhole(model._streamChatModelEvents(...args), route),
  });
