import {
  AIMessage,
  type BaseMessage,
  HumanMessage,
  type ToolCall,
  type ToolMessage,
} from '@langchain/core/messages';
import { SKIP_SIGNATURE } from '../../../src/history/dialects.ts';
import {
  ATTACHMENTS_LABEL,
  blockText,
  CACHE_MARKER,
  type Dialect,
  MIXED,
  OTHER_TURN,
  REASONING_FIELDS,
  type Shapes,
  type Turn,
  USER_TURN,
  withoutCacheMarkers,
} from '../../../src/internal.ts';
import { copyWith } from '../overlay.ts';
import {
  asAttachment,
  attachmentsOf,
  type Block,
  blocksOf,
  hostedItemsOf,
  isReasoning,
  isText,
} from './blocks.ts';

/** These repeat `tool_calls`. */
const CALL_BLOCKS: readonly unknown[] = [
  'tool_use',
  'tool_call',
  'tool_call_chunk',
  'invalid_tool_call',
  'input_json_delta',
  'functionCall',
];
/** Where the integrations keep signatures, item ids and encrypted values outside the content. */
const SEALED_KWARGS = [
  'reasoning',
  'audio',
  'signatures',
  '__openai_function_call_ids__',
  '__gemini_function_call_thought_signatures__',
];

/** Joined chunks keep the stamp of the route that began a turn, so one that another route finished is marked. */
export function stampOf({ response_metadata }: BaseMessage): string | undefined {
  const metadata = response_metadata as
    | { fallchain?: { stamp?: string }; fallchain_resumed?: true }
    | undefined;
  return metadata?.fallchain_resumed ? MIXED : metadata?.fallchain?.stamp;
}

function thoughtOf(block: Block): string {
  const thought = block.thinking ?? block.reasoning ?? block.text;
  // Mistral's is a list of text blocks.
  if (Array.isArray(thought)) return thought.map(thoughtOf).join('');
  return typeof thought === 'string' ? thought : '';
}

export function reasoningOf(message: BaseMessage): string {
  const text = message.additional_kwargs?.[REASONING_FIELDS[0]];
  return text && typeof text === 'string'
    ? text
    : blocksOf(message).filter(isReasoning).map(thoughtOf).join('');
}

function callsOf(message: BaseMessage): readonly ToolCall[] {
  const { tool_calls: calls = [], invalid_tool_calls: malformed = [] } = message as AIMessage;
  if (calls.length > 0) return calls;
  // With no call that parsed, OpenAI's integration sends the malformed ones, and their results need them.
  if (message.additional_kwargs?.tool_calls)
    return malformed.map(({ id, name = '', args }) => ({ id, name, args: { arguments: args } }));
  // Anthropic's sends the calls in the content, where a turn that was written by hand may have them alone.
  return blocksOf(message)
    .filter(({ type, input }) => type === 'tool_use' && typeof input === 'object')
    .map(({ id, name, input }) => ({ id, name, args: input }) as ToolCall);
}

function sealOf(message: BaseMessage): string | undefined {
  const block = blocksOf(message).find(isReasoning);
  const kwarg = SEALED_KWARGS.find((name) => message.additional_kwargs?.[name] != null);
  const { output } = (message.response_metadata ?? {}) as { output?: Block[] };
  return JSON.stringify(block ?? output?.[0]?.id ?? (kwarg && message.additional_kwargs[kwarg]));
}

function roleOf({ type }: BaseMessage): Turn['role'] {
  return type === 'ai' ? 'assistant' : type === 'human' ? 'user' : type === 'tool' ? 'tool' : 'other';
}

export function turnOf(message: BaseMessage): Turn {
  const role = roleOf(message);
  if (role === 'tool') return { role, callIds: [(message as ToolMessage).tool_call_id] };
  if (role !== 'assistant') return role === 'user' ? USER_TURN : OTHER_TURN;
  // No integration sends unsigned reasoning back over chat completions, so it does not count as reasoning here.
  return {
    role,
    callIds: callsOf(message).map(({ id }) => id ?? ''),
    stamp: stampOf(message),
    seal: sealOf(message),
  };
}

function readable(block: Block): Block | undefined {
  if (isReasoning(block) || CALL_BLOCKS.includes(block.type) || 'functionCall' in block) return undefined;
  if (asAttachment(block)) return undefined;
  const words = isText(block) ? block.text : (block.refusal as string | undefined);
  const text = words ?? blockText(block);
  if (text === '') return undefined;
  return block[CACHE_MARKER]
    ? { type: 'text', text, [CACHE_MARKER]: block[CACHE_MARKER] }
    : { type: 'text', text };
}

function readableBlocks(message: BaseMessage): Block[] {
  const { content, additional_kwargs: kwargs = {} } = message;
  const { refusal, audio } = kwargs as { audio?: Block } & Block;
  const text = typeof content === 'string' ? content || refusal || audio?.transcript : undefined;
  const blocks = [
    ...hostedItemsOf(message),
    ...blocksOf(message),
    { type: 'text', text: (text ?? '') as string },
  ];
  return blocks.map(readable).filter((block) => block !== undefined);
}

/** A new message, since each integration reads its own state from the old one's metadata and kwargs. */
function assistant(message: BaseMessage, ids: readonly string[], dialect: Dialect): BaseMessage | undefined {
  const blocks = readableBlocks(message);
  const calls = callsOf(message).map(
    ({ name, args }, at): ToolCall => ({ type: 'tool_call', id: ids[at], name, args }),
  );
  if (blocks.length === 0 && calls.length === 0) return undefined;
  const thinking = dialect.reasoning === 'drop' ? '' : reasoningOf(message);
  const required = dialect.reasoning === 'require';
  const sendsThoughts = dialect.thinkingBlocks ? required : thinking !== '' && dialect.name === 'gemini';
  if (sendsThoughts) blocks.unshift({ type: 'thinking', thinking, signature: dialect.thinkingBlocks && '' });
  const needsBlocks = sendsThoughts || blocks.some((block) => block[CACHE_MARKER]);
  return new AIMessage({
    content: needsBlocks ? (blocks as AIMessage['content']) : blocks.map(({ text }) => text).join(''),
    name: message.name,
    tool_calls: calls,
    additional_kwargs: required ? { [REASONING_FIELDS[0]]: thinking } : {},
  });
}

function attachments(message: BaseMessage): BaseMessage | undefined {
  const media = attachmentsOf(message);
  const content = [{ type: 'text', text: ATTACHMENTS_LABEL }, ...media] as HumanMessage['content'];
  return media.length > 0 ? new HumanMessage({ content }) : undefined;
}

/** Drops the kwargs, which may mark the result as one of a call type that only the turn's own provider has. */
const results = (message: BaseMessage, [id]: readonly string[]): BaseMessage =>
  copyWith(message, { tool_call_id: id, additional_kwargs: {} });

function unmarked(message: BaseMessage): BaseMessage {
  const blocks = blocksOf(message);
  const content = withoutCacheMarkers(blocks);
  return content === blocks ? message : copyWith(message, { content });
}

/** Google's second integration throws on a thinking block, and adds no stand-in signature by itself. */
function assistantForVertex(
  ...[message, ids, dialect]: Parameters<typeof assistant>
): BaseMessage | undefined {
  const made = assistant(message, ids, { ...dialect, reasoning: 'drop' }) as AIMessage | undefined;
  if (!made?.tool_calls?.length) return made;
  const textParts = typeof made.content === 'string' ? Number(made.content !== '') : made.content.length;
  // It wants one for each part.
  const parts = Array.from({ length: textParts + made.tool_calls.length }, (_, at) => at);
  made.additional_kwargs.signatures = parts.map((at) => (at === textParts ? SKIP_SIGNATURE : ''));
  return made;
}

export const shapes: Shapes<BaseMessage> = {
  roleOf,
  assistant,
  attachments,
  results,
  withoutCacheMarkers: unmarked,
  saying: (text) => new AIMessage(text),
};

export const vertexShapes: Shapes<BaseMessage> = { ...shapes, assistant: assistantForVertex };
