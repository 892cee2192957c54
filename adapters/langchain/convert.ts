import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import {
  type AIMessage,
  AIMessageChunk,
  type AIMessageChunkFields,
  type BaseMessage,
} from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';

/** All of a message but its tool calls. */
export function fieldsOf(message: BaseMessage): AIMessageChunkFields {
  const { id, name, content, additional_kwargs, response_metadata, usage_metadata } = message as AIMessage;
  return { id, name, content, additional_kwargs, response_metadata, usage_metadata };
}

/** A member that cannot stream gives a whole message, which a stream must carry as one chunk. */
function asMessageChunk(message: BaseMessage): AIMessageChunk {
  if ('concat' in message) return message as AIMessageChunk;
  const { tool_calls = [], invalid_tool_calls = [] } = message as AIMessage;
  const calls = [
    ...tool_calls.map((call) => ({ ...call, args: JSON.stringify(call.args) })),
    ...invalid_tool_calls,
  ];
  return new AIMessageChunk({
    ...fieldsOf(message),
    tool_call_chunks: calls.map((call, index) => ({ ...call, index, type: 'tool_call_chunk' })),
  });
}

export const chunkOf = (message: BaseMessage): ChatGenerationChunk =>
  new ChatGenerationChunk({ text: message.text, message: asMessageChunk(message) });

/** A whole message as events. LangChain's bridge from chunks merges blocks that it should keep apart. */
export function* eventsOf(message: BaseMessage): Generator<ChatModelStreamEvent> {
  const {
    id,
    contentBlocks,
    usage_metadata: usage,
    response_metadata: responseMetadata,
  } = message as AIMessage;
  yield { event: 'message-start', id };
  for (const [index, content] of contentBlocks.entries()) {
    if (content.type === 'text') {
      yield { event: 'content-block-start', index, content: { ...content, text: '' } };
      yield { event: 'content-block-delta', index, delta: { type: 'text-delta', text: content.text } };
    } else {
      yield { event: 'content-block-start', index, content };
    }
    yield { event: 'content-block-finish', index, content };
  }
  const normalizedFinishReason = responseMetadata.normalized_finish_reason ?? 'stop';
  yield { event: 'message-finish', normalizedFinishReason, usage, responseMetadata } as ChatModelStreamEvent;
}
