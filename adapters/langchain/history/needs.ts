import type { BaseMessage } from '@langchain/core/messages';
import {
  type Client,
  type InputKind,
  inputKindOf,
  type Need,
  optionNeeds,
  toolNeeds,
} from '../../../src/internal.ts';
import type { Options } from '../types.ts';
import { attachmentsOf, type Block, blocksOf, soleSummaryIn } from './blocks.ts';
import { stampOf } from './messages.ts';

const INPUT_KINDS: ReadonlyMap<unknown, InputKind> = new Map([
  ...['image', 'image_url', 'input_image'].map((type) => [type, 'image'] as const),
  ...['audio', 'input_audio'].map((type) => [type, 'audio'] as const),
  ...['video', 'video_url'].map((type) => [type, 'video'] as const),
  ...['file', 'input_file', 'document', 'container_upload'].map((type) => [type, 'document'] as const),
]);

/**
 * The blocks of a user's message that a converter sends, for those that leave out any other without a word.
 * The rest send what they do not know, or throw. `standard` is a message built from `contentBlocks`.
 */
const SENT_BLOCKS: Partial<Record<string, readonly unknown[]>> = {
  anthropic: [
    'text',
    'image',
    'image_url',
    'file',
    'document',
    'search_result',
    'container_upload',
    'tool_result',
  ],
  responses: [
    'text',
    'image_url',
    'input_text',
    'input_image',
    'input_file',
    'mcp_approval_response',
    'non_standard',
  ],
  'standard responses': ['text', 'text-plain', 'image', 'file', 'video', 'non_standard'],
  'standard chat': ['text', 'image', 'audio', 'file'],
};

function isLeftOut(block: Block, message: BaseMessage, { wire, vendor }: Client): boolean {
  const isStandard =
    message.type === 'human' &&
    (message.response_metadata as { output_version?: string })?.output_version === 'v1';
  if (vendor === 'mistral' || block.source_type) return false;
  // Anthropic's converter knows `file` only in LangChain's form, not in OpenAI's.
  if (wire === 'anthropic' && block.file) return true;
  const sent = (isStandard ? SENT_BLOCKS[`standard ${wire}`] : undefined) ?? SENT_BLOCKS[wire];
  return sent !== undefined && !sent.includes(block.type);
}

/** Gemini's uploads have an address that only their project can read. */
const GEMINI_UPLOAD = /^https:\/\/generativelanguage\.googleapis\.com\//;

function isUpload(block: Block): boolean {
  const nested = (block.file ?? block.source) as Block | undefined;
  const address = block.fileUri ?? block.url;
  return (
    Boolean(block.fileId ?? block.file_id ?? nested?.file_id) ||
    block.source_type === 'id' ||
    (typeof address === 'string' && GEMINI_UPLOAD.test(address))
  );
}

const kindOf = ({ type, mimeType }: Block): InputKind | undefined =>
  type === 'media' ? inputKindOf(String(mimeType)) : INPUT_KINDS.get(type);

/** `options` holds the call's options over those bound to the route's model. */
export function needsOf(messages: readonly BaseMessage[], client: Client, options: Options): Need[] {
  const needs = [...optionNeeds(options), ...toolNeeds(options.tools)];
  if (Array.isArray(options.mcp_servers) && options.mcp_servers.length > 0) needs.push({ hostedTool: true });
  const summary = soleSummaryIn(messages);
  if (summary) needs.push({ held: 'the compacted history', stamp: stampOf(summary) });
  for (const message of messages) {
    const { type } = message;
    if (type !== 'human' && type !== 'tool' && type !== 'ai') continue;
    for (const block of type === 'ai' ? attachmentsOf(message) : blocksOf(message)) {
      const input = kindOf(block);
      if (input && isUpload(block)) needs.push({ upload: 'a file' });
      if (input) needs.push({ input });
      if (type !== 'tool' && isLeftOut(block, message, client))
        needs.push({ unsendable: `${input ?? 'some'} input in this form` });
    }
  }
  return needs;
}
