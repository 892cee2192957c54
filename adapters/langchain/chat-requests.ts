import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { BaseMessage } from '@langchain/core/messages';
import type { ChatGenerationChunk, ChatResult } from '@langchain/core/outputs';
import { FallchainError } from '../../src/index.ts';
import {
  type AttemptContext,
  type CallRequest,
  type ChunkSource,
  type Diagnosis,
  diagnoseError,
  type StreamRequest,
} from '../../src/internal.ts';
import { type ChatCall, generate, streamChunks, streamEvents } from './chat-calls.ts';
import { noteEvent, noteGeneration } from './progress.ts';
import { MemberRequest } from './request.ts';
import type { Member } from './types.ts';

type Attempt = AttemptContext<Member>;

/** Built with `streaming: true`, so it streams even when it is invoked. */
export const alwaysStreams = ({ model }: Member): boolean =>
  (model as { streaming?: boolean } | undefined)?.streaming === true;

export const cutShort = (route: string): FallchainError =>
  new FallchainError('TRANSPORT', `The stream from ${route} ended without a finish marker.`);

class ChatRequest extends MemberRequest<BaseMessage[]> {
  followsToolResult(): boolean {
    return this.input.at(-1)?.type === 'tool';
  }

  /** Anthropic's client lets the JSON parser's own error escape from a malformed reply. */
  diagnose(error: unknown): Diagnosis {
    return error instanceof SyntaxError ? { code: 'TRANSPORT' } : diagnoseError(error);
  }

  protected messagesIn(input: BaseMessage[]): BaseMessage[] {
    return input;
  }

  protected override get callsDirectly(): boolean {
    return true;
  }

  protected prepareStream(attempt: Attempt): ChatCall {
    const call = this.prepare(attempt);
    attempt.signs.expectsFinish = call.member.sendsFinish && !call.member.model?.disableStreaming;
    return call;
  }
}

export class GenerateRequest extends ChatRequest implements CallRequest<Member, ChatResult> {
  call(attempt: Attempt): Promise<ChatResult> {
    return generate(this.prepare(attempt));
  }

  observe({ generations }: ChatResult, { signs, route }: Attempt): void {
    // Each of several completions repeats the usage of the whole call.
    for (const generation of generations) {
      signs.usage = undefined;
      noteGeneration(generation, signs);
    }
    const needsFinish =
      alwaysStreams(route.target) && (route.entry.requireFinish ?? route.target.sendsFinish);
    if (needsFinish && !signs.finish) throw cutShort(route.name);
    if (generations.length === 0)
      throw new FallchainError('EMPTY_RESPONSE', `${route.name} gave no message.`);
  }
}

export class ChunksRequest extends ChatRequest implements StreamRequest<Member, ChatGenerationChunk> {
  open(attempt: Attempt): ChunkSource<ChatGenerationChunk> {
    return streamChunks(this.prepareStream(attempt));
  }

  observe(chunk: ChatGenerationChunk, { signs }: Attempt): void {
    noteGeneration(chunk, signs);
  }
}

export class EventsRequest extends ChatRequest implements StreamRequest<Member, ChatModelStreamEvent> {
  open(attempt: Attempt): ChunkSource<ChatModelStreamEvent> {
    return streamEvents(this.prepareStream(attempt));
  }

  observe(event: ChatModelStreamEvent, { signs }: Attempt): void {
    if (event.event === 'error') throw Object.assign(new Error(event.message), { error: event });
    noteEvent(event, signs);
  }
}
