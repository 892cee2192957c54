import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { BaseMessage } from '@langchain/core/messages';
import type { ChatGenerationChunk, ChatResult } from '@langchain/core/outputs';
import { chunkOf, eventsOf } from './convert.ts';
import { defaultOptionsOf } from './internals.ts';
import { copyWith } from './overlay.ts';
import type { Prepared } from './request.ts';
import { implementsOwn } from './structure.ts';
import { handlersOf, NO_TRACER } from './tracing.ts';
import type { Options } from './types.ts';

// The three ways to call a chat member. The caller's callbacks see the wrapper's run alone: a member that
// inherited them would report each token a second time, and the tokens of failed attempts too.

export type ChatCall = Prepared<BaseMessage[]>;

/** A call's callbacks would replace those that OpenAI's `withConfig` has bound, so they are passed again. */
const isolated = ({ member, options }: ChatCall, ...callbacks: BaseCallbackHandler[]): Options => ({
  ...options,
  callbacks: [NO_TRACER, ...handlersOf(defaultOptionsOf(member.runnable)?.callbacks), ...callbacks],
});

/** We add to a message's metadata, and the member's cache or callbacks may hold the original. */
const ourCopy = (message: BaseMessage): BaseMessage =>
  copyWith(message, {
    response_metadata: { ...message.response_metadata },
    lc_kwargs: { ...message.lc_kwargs },
  });

export function generate(call: ChatCall, run?: CallbackManagerForLLMRun): Promise<ChatResult> {
  const { member, input, options } = call;
  if (member.direct) return member.direct._generate(input, options, run);
  return member.runnable
    .invoke(input, isolated(call))
    .then((message: BaseMessage) => ({ generations: [{ text: message.text, message: ourCopy(message) }] }));
}

async function* chunksOfOwnRun(call: ChatCall): AsyncGenerator<ChatGenerationChunk> {
  const { member, input } = call;
  for await (const message of await member.runnable.stream(input, isolated(call)))
    yield chunkOf(ourCopy(message));
}

export function streamChunks(call: ChatCall): AsyncIterator<ChatGenerationChunk> {
  const { direct } = call.member;
  if (!direct || !implementsOwn(direct, '_streamResponseChunks')) return chunksOfOwnRun(call);
  return direct._streamResponseChunks(call.input, call.options);
}

/** A model's own `streamEvents` runs neither its callbacks nor its cache, so the events come through a handler. */
async function* eventsOfOwnRun(call: ChatCall): AsyncGenerator<ChatModelStreamEvent> {
  const { member, input } = call;
  const { readable, writable } = new TransformStream<ChatModelStreamEvent, ChatModelStreamEvent>();
  const writer = writable.getWriter();
  let streamed = false;
  const relay = Object.assign(BaseCallbackHandler.fromMethods({}), {
    lc_prefer_chat_model_stream_events: true,
    awaitHandlers: true,
    handleChatModelStreamEvent(event: ChatModelStreamEvent): Promise<void> {
      streamed = true;
      // A write fails only once the walk has stopped reading, and it has aborted the member by then.
      return writer.write(event).catch(() => {});
    },
  });
  const answer: Promise<BaseMessage> = member.runnable.invoke(input, isolated(call, relay));
  answer.finally(() => writer.close()).catch(() => {});
  yield* readable;
  const message = await answer;
  if (!streamed) yield* eventsOf(message);
}

export function streamEvents(call: ChatCall): AsyncIterator<ChatModelStreamEvent> {
  const { direct } = call.member;
  const streams =
    direct &&
    (implementsOwn(direct, '_streamChatModelEvents') || implementsOwn(direct, '_streamResponseChunks'));
  return streams ? direct._streamChatModelEvents(call.input, call.options) : eventsOfOwnRun(call);
}
