import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { AIMessageChunk, BaseMessage, UsageMetadata } from '@langchain/core/messages';
import type { ChatGeneration } from '@langchain/core/outputs';
import type { AnswerProgress } from '../../src/internal.ts';

type Fields = Record<string, unknown>;

/** LangChain's normalised finish reasons, and the raw ones of integrations that give no others. */
const FINISHES: ReadonlyMap<string, AnswerProgress['finish']> = new Map([
  ...['length', 'context_exceeded', 'max_tokens', 'model_length'].map((reason) => [reason, 'limit'] as const),
  ...['content_filter', 'refusal', 'safety', 'prohibited_content', 'blocklist', 'recitation', 'spii'].map(
    (reason) => [reason, 'filtered'] as const,
  ),
]);

const WORDED_BLOCKS = ['text', 'text_delta', 'reasoning', 'thinking'];

function finishOf(reason: unknown): AnswerProgress['finish'] {
  if (typeof reason !== 'string' || reason === '' || reason === 'error') return undefined;
  return FINISHES.get(reason.toLowerCase()) ?? 'stop';
}

const reasonIn = (fields: Fields | undefined): unknown =>
  fields &&
  (fields.normalized_finish_reason ?? fields.finish_reason ?? fields.finishReason ?? fields.stop_reason);

export const finishIn = ({
  message,
  generationInfo,
}: Omit<ChatGeneration, 'text'>): AnswerProgress['finish'] =>
  finishOf(reasonIn(generationInfo) ?? reasonIn(message.response_metadata));

export const finishOfEvent = (event: ChatModelStreamEvent): AnswerProgress['finish'] =>
  event.event === 'message-finish'
    ? finishOf(event.normalizedFinishReason ?? event.finishReason ?? event.reason)
    : undefined;

/** Text and reasoning open with an empty block. Any other block is output from its start. */
function blockIsOutput(block: Fields): boolean {
  return (
    !WORDED_BLOCKS.includes(block.type as string) || Boolean(block.text || block.reasoning || block.thinking)
  );
}

export function hasOutput(message: BaseMessage): boolean {
  const { content, tool_calls, tool_call_chunks, invalid_tool_calls } = message as AIMessageChunk;
  if (typeof content === 'string' ? content !== '' : content.some(blockIsOutput)) return true;
  if (tool_call_chunks?.length || tool_calls?.length || invalid_tool_calls?.length) return true;
  const { reasoning_content, function_call, audio, refusal, tool_outputs } = message.additional_kwargs ?? {};
  return Boolean(reasoning_content || function_call || audio || refusal || tool_outputs);
}

export function eventIsOutput(event: ChatModelStreamEvent): boolean {
  if (event.event === 'content-block-start' || event.event === 'content-block-finish') {
    return blockIsOutput(event.content);
  }
  if (event.event !== 'content-block-delta') return false;
  const { delta } = event;
  if (delta.type === 'text-delta') return delta.text !== '';
  if (delta.type === 'reasoning-delta') return delta.reasoning !== '';
  return delta.type !== 'block-delta' || blockIsOutput(delta.fields);
}

/** Chunks carry increments, which LangChain adds up. */
function addUsage(signs: AnswerProgress, usage: Partial<UsageMetadata>): void {
  signs.usage = {
    inputTokens: (signs.usage?.inputTokens ?? 0) + (usage.input_tokens ?? 0),
    outputTokens: (signs.usage?.outputTokens ?? 0) + (usage.output_tokens ?? 0),
  };
}

export function noteGeneration(generation: Omit<ChatGeneration, 'text'>, signs: AnswerProgress): void {
  const message = generation.message as AIMessageChunk;
  // A tool that the provider runs may have had effects by the time it reports progress.
  signs.output ||= hasOutput(message) || generation.generationInfo?.tool_outputs !== undefined;
  signs.finish ??= finishIn(generation);
  if (message.usage_metadata) addUsage(signs, message.usage_metadata);
}

export function noteEvent(event: ChatModelStreamEvent, signs: AnswerProgress): void {
  signs.output ||= eventIsOutput(event);
  signs.finish ??= finishOfEvent(event);
  if ('usage' in event && event.usage) {
    signs.usage = { inputTokens: event.usage.input_tokens, outputTokens: event.usage.output_tokens };
  }
}
