import type { BaseMessage } from '@langchain/core/messages';
import { imageUrlOf, inputKindOf } from '../../../src/internal.ts';

/** A content block, in LangChain's standard form or in a provider's own. */
export interface Block {
  type?: string;
  text?: string;
  [field: string]: unknown;
}

const NO_BLOCKS: readonly Block[] = [];
const MEDIA_BLOCKS: readonly unknown[] = ['image', 'audio', 'video', 'file', 'inlineData'];

export const isText = ({ type }: Block): boolean =>
  type === 'text' || type === 'text_delta' || type === 'output_text';

const REASONING_BLOCKS: readonly unknown[] = [
  'thinking',
  'reasoning',
  'reasoning_content',
  'redacted_thinking',
];

export const isReasoning = (block: Block): boolean =>
  REASONING_BLOCKS.includes(block.type) || block.thought === true;

export const blocksOf = ({ content }: BaseMessage): readonly Block[] =>
  Array.isArray(content) ? content : NO_BLOCKS;

/** Every integration takes an image in this form. */
const imageAt = (url: string): Block => ({ type: 'image_url', image_url: { url } });

/** Generated media as a block of a user's message, or undefined for any other block. */
export function asAttachment(block: Block): Block | undefined {
  if (block.type === 'image_url') return { type: block.type, image_url: block.image_url };
  if (!MEDIA_BLOCKS.includes(block.type)) return undefined;
  const { url, data, mime_type, mimeType = mime_type } = (block.inlineData ?? block) as Block;
  if (block.type === 'image' && typeof url === 'string') return imageAt(url);
  if (typeof data !== 'string' || typeof mimeType !== 'string') return undefined;
  const kind = inputKindOf(mimeType);
  if (kind !== 'image') return { type: kind === 'document' ? 'file' : kind, mimeType, data };
  // OpenAI's integration calls each image a PNG, and Anthropic refuses a type that is wrong.
  return imageAt(imageUrlOf(data, mimeType === 'image/png' ? undefined : mimeType));
}

export const attachmentsOf = (message: BaseMessage): Block[] =>
  blocksOf(message)
    .map(asAttachment)
    .filter((block) => block !== undefined);

/** What OpenAI's integration keeps of the items that have no block. */
export const hostedItemsOf = (message: BaseMessage): readonly Block[] =>
  (message.additional_kwargs?.tool_outputs as Block[] | undefined) ?? NO_BLOCKS;

/** With the turns before it gone, the encrypted summary in this message is their only copy. */
export function soleSummaryIn(messages: readonly BaseMessage[]): BaseMessage | undefined {
  const first = messages.find(({ type }) => type === 'ai');
  return first && hostedItemsOf(first).some(({ type }) => type === 'compaction') ? first : undefined;
}
