import {
  AIMessageChunk,
  type BaseMessage,
  mergeUsageMetadata,
  type UsageMetadata,
} from '@langchain/core/messages';
import { ChatGenerationChunk } from '@langchain/core/outputs';
import type { AttemptContext } from '../../src/internal.ts';
import { fieldsOf } from './convert.ts';
import { type Block, blocksOf, isReasoning, isText } from './history/blocks.ts';
import { stateOf, type TokenUsage } from './state.ts';
import { textIn, textOfBlock } from './whole-answers.ts';

type Fields = Record<string, unknown>;

/** Joining chunks keeps the last value of these fields. It concatenates any other string. */
const REPLACED: readonly string[] = ['id', 'model_provider', 'output_version', 'reasoning_content'];
/** These fields repeat one attempt's text, which after a resume is not the whole answer. */
const WHOLE_ANSWER: readonly string[] = ['output', 'output_text', 'parsed', '__raw_response'];
const REASONING: readonly string[] = ['reasoning', 'reasoning_content', 'reasoning_details'];

function copyOf(
  chunk: ChatGenerationChunk,
  changes: object,
  info = chunk.generationInfo,
): ChatGenerationChunk {
  const { tool_call_chunks } = chunk.message as AIMessageChunk;
  const message = new AIMessageChunk({ ...fieldsOf(chunk.message), tool_call_chunks, ...changes });
  return new ChatGenerationChunk({ text: textIn(message), message, generationInfo: info });
}

export function withText(chunk: ChatGenerationChunk, text: string): ChatGenerationChunk {
  if (typeof chunk.message.content === 'string') return copyOf(chunk, { content: text });
  let dropping = textIn(chunk.message).length - text.length;
  const content = blocksOf(chunk.message).map((block) => {
    const own = textOfBlock(block);
    const kept = own ? { ...block, text: own.slice(dropping) } : block;
    dropping = Math.max(0, dropping - own.length);
    return kept;
  });
  return copyOf(chunk, { content });
}

export const asUsage = ({ inputTokens = 0, outputTokens = 0 }: TokenUsage): UsageMetadata => ({
  input_tokens: inputTokens,
  output_tokens: outputTokens,
  total_tokens: inputTokens + outputTokens,
});

/** What later chunks must fit if they are to join with those that the caller has. */
export class ShownChunks {
  id: string | undefined;
  /** The top-level fields of the opening chunks' metadata. */
  readonly fields: Fields = {};
  /** The joined content is a list of blocks, not a string. */
  inBlocks = false;
  /** The index of the last block, if that is text. */
  textIndex: number | undefined;
  nextIndex = 0;
  usage: TokenUsage | undefined;

  note({ content }: BaseMessage): void {
    if (typeof content === 'string') return;
    for (const block of content as Block[]) {
      this.inBlocks = true;
      if (typeof block.index !== 'number') continue;
      this.textIndex = isText(block) ? block.index : undefined;
      this.nextIndex = Math.max(this.nextIndex, block.index + 1);
    }
  }

  noteMetadata({ message, generationInfo }: ChatGenerationChunk): void {
    this.id ??= message.id;
    Object.assign(this.fields, generationInfo, message.additional_kwargs, message.response_metadata);
  }
}

/** The usage that the provider reported for a broken attempt, and that no chunk carried to the caller. */
function unshownUsage(
  { signs }: AttemptContext<unknown>,
  shown: TokenUsage | undefined,
): UsageMetadata | undefined {
  if (!signs.usage) return undefined;
  const { inputTokens = 0, outputTokens = 0 } = signs.usage;
  return asUsage({
    inputTokens: inputTokens - (shown?.inputTokens ?? 0),
    outputTokens: outputTokens - (shown?.outputTokens ?? 0),
  });
}

/** Gives each chunk of `next` in the form that joins with what the caller has of `broken`. */
export function spliceChunks(
  shown: ShownChunks,
  broken: AttemptContext<unknown>,
  next: AttemptContext<unknown>,
): (chunk: ChatGenerationChunk) => ChatGenerationChunk {
  // What a model thinks about a request to go on is no part of the answer.
  const dropsReasoning = next.continuation !== undefined;
  const before = { ...shown.fields };
  const offset = shown.nextIndex + 1;
  let textIndex: number | undefined = shown.textIndex ?? shown.nextIndex;
  let owed = unshownUsage(broken, (stateOf(broken).shown as ShownChunks).usage);
  let isFirst = true;

  const fits = ([name, value]: [string, unknown]): boolean => {
    if (WHOLE_ANSWER.includes(name) || (dropsReasoning && REASONING.includes(name))) return false;
    const earlier = before[name];
    if (earlier == null || REPLACED.includes(name)) return true;
    return typeof earlier === typeof value && typeof value !== 'string' && name !== 'fallchain';
  };
  const fitting = (fields: object | undefined): Fields =>
    Object.fromEntries(Object.entries(fields ?? {}).filter(fits));

  function contentOf({ content }: BaseMessage): string | Block[] {
    const given: Block[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
    const blocks = given.filter((block) =>
      isReasoning(block)
        ? !dropsReasoning
        : !isText(block) || block.text || block.citations || block.annotations,
    );
    const isPlain = blocks.every((block) => isText(block) && block.text);
    if (blocks.length === 0 || (isPlain && !shown.inBlocks)) return blocks.map(textOfBlock).join('');
    return blocks.map((block) => {
      // The text goes on in the block where it broke off, until another kind of block comes between.
      if (!isText(block)) textIndex = undefined;
      else if (textIndex !== undefined) return { ...block, index: textIndex };
      return typeof block.index === 'number' || isText(block)
        ? { ...block, index: offset + Number(block.index ?? 0) }
        : block;
    });
  }

  return (chunk) => {
    const message = chunk.message as AIMessageChunk;
    const changes = {
      id: shown.id,
      content: contentOf(message),
      additional_kwargs: fitting(message.additional_kwargs),
      response_metadata: {
        ...fitting(message.response_metadata),
        ...(isFirst && { fallchain_resumed: true }),
      },
      usage_metadata: owed ? mergeUsageMetadata(owed, message.usage_metadata) : message.usage_metadata,
    };
    const spliced = copyOf(chunk, changes, fitting(chunk.generationInfo));
    owed = undefined;
    isFirst = false;
    shown.note(spliced.message);
    shown.noteMetadata(spliced);
    return spliced;
  };
}
