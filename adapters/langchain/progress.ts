import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { AIMessageChunk, BaseMessage, UsageMetadata } from '@langchain/core/messages';
import type { ChatGeneration } from '@langchain/core/outputs';
import type { AttemptContext } from '../../src/internal.ts';
import { type Finish, readFinishReason } from '../finish-reasons.ts';
import { showsToolActed } from '../provider-tools.ts';
import { type Block, isReasoning, isText } from './history/blocks.ts';
import { finishOf } from './replies.ts';
import { stateOf } from './state.ts';

// What LangChain's messages and events show of an answer.

type Fields = Record<string, unknown>;
type Generation = Omit<ChatGeneration, 'text'>;

const reasonIn = (fields: Fields | undefined): unknown =>
  fields &&
  (fields.finish_reason ??
    fields.finishReason ??
    fields.stop_reason ??
    fields.stopReason ??
    fields.done_reason ??
    (fields.messageStop as Fields | undefined)?.stopReason);

/** Prefers the provider's own reason, unless LangChain has read a filter or a limit out of other fields. */
function moreSpecific(raw: unknown, normalized: unknown): unknown {
  if (!raw || !normalized) return raw || normalized;
  return readFinishReason(raw) === 'stop' || readFinishReason(normalized) === 'filtered' ? normalized : raw;
}

export const finishReasonIn = ({
  message: { response_metadata, additional_kwargs },
  generationInfo,
}: Generation): unknown =>
  moreSpecific(
    reasonIn(generationInfo) ?? reasonIn(response_metadata) ?? additional_kwargs?.stop_reason,
    generationInfo?.normalized_finish_reason ?? (response_metadata as Fields)?.normalized_finish_reason,
  );

/** Text and reasoning open with an empty block. Any other block is output from its start. */
const blockIsOutput = (block: Block): boolean =>
  !(isText(block) || isReasoning(block)) || Boolean(block.text || block.reasoning || block.thinking);

export function hasCallsOrMedia(message: BaseMessage): boolean {
  const {
    tool_calls,
    tool_call_chunks,
    invalid_tool_calls,
    additional_kwargs: kwargs,
  } = message as AIMessageChunk;
  if (tool_call_chunks?.length || tool_calls?.length || invalid_tool_calls?.length) return true;
  return Boolean(kwargs?.function_call || kwargs?.audio || kwargs?.tool_outputs);
}

export function hasOutput(message: BaseMessage): boolean {
  const { content, additional_kwargs: kwargs } = message;
  if (typeof content === 'string' ? content !== '' : content.some(blockIsOutput)) return true;
  return hasCallsOrMedia(message) || Boolean(kwargs?.reasoning_content || kwargs?.refusal);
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

function noteFinish(reason: unknown, attempt: AttemptContext<unknown>): void {
  const finish: Finish | undefined = finishOf(reason);
  // Some integrations invent a reason, so only a filter counts once the provider's own reply has been read.
  if (finish === 'filtered' || !stateOf(attempt).reader?.heard)
    attempt.signs.finish =
      attempt.signs.finish === 'filtered' ? 'filtered' : (finish ?? attempt.signs.finish);
}

function noteBlock(block: Block, attempt: AttemptContext<unknown>): void {
  const { signs } = attempt;
  if (isText(block)) {
    if (block.text && stateOf(attempt).format) signs.unresumable = true;
  } else if (isReasoning(block)) signs.reasoningChunks++;
  else {
    signs.unresumable = true;
    signs.refusal ||= block.type === 'refusal';
    signs.providerToolRan ||= showsToolActed(block);
  }
}

function noteUsage(usage: Partial<UsageMetadata>, adds: boolean, attempt: AttemptContext<unknown>): void {
  const state = stateOf(attempt);
  const before = adds ? state.usage : undefined;
  state.usage = {
    inputTokens: (before?.inputTokens ?? 0) + (usage.input_tokens ?? 0),
    outputTokens: (before?.outputTokens ?? 0) + (usage.output_tokens ?? 0),
  };
  attempt.signs.usage = state.usage;
  attempt.signs.reasoningTokens = usage.output_token_details?.reasoning ?? attempt.signs.reasoningTokens;
}

/** `adds` is true for chunks, whose usage is summed. A whole completion carries the call's total. */
export function noteGeneration(
  generation: Generation,
  attempt: AttemptContext<unknown>,
  adds: boolean,
): void {
  const { signs } = attempt;
  const { generationInfo: info } = generation;
  const message = generation.message as AIMessageChunk;
  const { content, additional_kwargs: kwargs } = message;
  // A tool that the provider runs reports progress before it has any result.
  signs.output ||= hasOutput(message) || info?.tool_outputs !== undefined;
  if (typeof content !== 'string') for (const block of content) noteBlock(block, attempt);
  else if (content && stateOf(attempt).format) signs.unresumable = true;
  if (kwargs?.reasoning_content) signs.reasoningChunks++;
  if (kwargs?.refusal) signs.refusal = true;
  if (hasCallsOrMedia(message) || info?.tool_outputs || info?.completion) {
    signs.unresumable = true;
    signs.providerToolRan ||= [kwargs?.tool_outputs, info?.tool_outputs].flat().some(showsToolActed);
  }
  if (message.usage_metadata) noteUsage(message.usage_metadata, adds, attempt);
  // Anthropic's package leaves thinking out of the usage that it normalises.
  const { usage } = message.response_metadata as {
    usage?: { output_tokens_details?: { thinking_tokens?: number } };
  };
  signs.reasoningTokens ||= usage?.output_tokens_details?.thinking_tokens ?? 0;
  const reason = finishReasonIn(generation);
  if (reason) noteFinish(reason, attempt);
}

export function noteEvent(event: ChatModelStreamEvent, attempt: AttemptContext<unknown>): void {
  const { signs } = attempt;
  signs.output ||= eventIsOutput(event);
  if (event.event === 'content-block-delta') {
    if (event.delta.type === 'reasoning-delta') signs.reasoningChunks++;
    else if (event.delta.type === 'text-delta' && stateOf(attempt).format) signs.unresumable = true;
    return;
  }
  if (event.event === 'content-block-start') noteBlock(event.content, attempt);
  if ('usage' in event && event.usage) noteUsage(event.usage, false, attempt);
  if (event.event === 'message-finish')
    noteFinish(moreSpecific(event.finishReason, event.normalizedFinishReason ?? event.reason), attempt);
}
