import {
  ATTACHMENTS_LABEL,
  CACHE_MARKER,
  type Dialect,
  OTHER_TURN,
  REASONING_FIELDS,
  type Shapes,
  signedContent,
  type Turn,
  USER_TURN,
  unmarkedMessage,
} from '../../../src/internal.ts';
import { type Part, textOf } from './parts.ts';

export interface ToolCall {
  id?: string;
  type?: string;
  function?: { name?: string; arguments?: string };
  custom?: object;
  fallchain?: string;
  [field: string]: unknown;
}

/** A chat message, or a stream's delta. */
export interface ChatMessage {
  role?: string;
  content?: string | Part[] | null;
  refusal?: string | null;
  audio?: { transcript?: string } | null;
  /** Where relays such as OpenRouter put generated images. */
  images?: Part[] | null;
  tool_calls?: ToolCall[] | null;
  tool_call_id?: string;
  fallchain?: string;
  [field: string]: unknown;
}

/** Where OpenAI, Gemini, OpenRouter and LiteLLM put what only its writer can read. */
const SEALED_FIELDS = [
  'audio',
  'extra_content',
  'reasoning_details',
  'thinking_blocks',
  'provider_specific_fields',
];

const partsOf = ({ content }: ChatMessage): readonly Part[] => (Array.isArray(content) ? content : []);

function reasoningOf(message: ChatMessage): string {
  const field = REASONING_FIELDS.find((name) => message[name] && typeof message[name] === 'string');
  if (field) return message[field] as string;
  return partsOf(message)
    .map(({ thinking }) => textOf(thinking))
    .join('');
}

function sealOf(piece: ChatMessage | ToolCall | undefined): string | undefined {
  const field = piece && SEALED_FIELDS.find((name) => piece[name] != null);
  return field && JSON.stringify(piece[field]);
}

/** The stamp is on each tool call too, since many callers copy only `content` and `tool_calls` of an answer. */
export function stampOf({ fallchain, tool_calls: calls }: ChatMessage): string | undefined {
  if (fallchain !== undefined || !Array.isArray(calls)) return fallchain;
  for (const call of calls) if (call?.fallchain !== undefined) return call.fallchain;
  return undefined;
}

function withoutStamp<Piece extends { fallchain?: string }>({ fallchain: _stamp, ...rest }: Piece): Piece {
  return rest as Piece;
}

export function unstamped(message: ChatMessage): ChatMessage {
  const bare = withoutStamp(message);
  if (Array.isArray(bare.tool_calls)) bare.tool_calls = bare.tool_calls.map(withoutStamp);
  return bare;
}

const roleOf = ({ role }: ChatMessage): Turn['role'] =>
  role === 'user' || role === 'assistant' || role === 'tool' ? role : 'other';

function assistantTurn(message: ChatMessage): Turn {
  const calls = message.tool_calls ?? [];
  return {
    role: 'assistant',
    callIds: calls.map(({ id }) => id ?? ''),
    stamp: stampOf(message),
    seal: sealOf(message) ?? sealOf(calls[0]),
    hasReasoning: reasoningOf(message) !== '',
  };
}

export function turnOf(message: ChatMessage): Turn {
  const role = roleOf(message);
  if (role === 'assistant') return assistantTurn(message);
  if (role === 'tool') return { role, callIds: [message.tool_call_id ?? ''] };
  return role === 'user' ? USER_TURN : OTHER_TURN;
}

/** A string, which every server takes, unless a part carries a cache marker. */
function contentOf(message: ChatMessage): string | Part[] {
  const { content, refusal, audio } = message;
  const parts = partsOf(message).filter(({ type }) => type === 'text' || type === 'refusal');
  if (parts.some((part) => part[CACHE_MARKER])) return parts;
  return (typeof content === 'string' ? content : textOf(parts)) || refusal || audio?.transcript || '';
}

const plainCall = ({ function: called, custom }: ToolCall, id: string | undefined): ToolCall =>
  custom
    ? { id, type: 'custom', custom }
    : { id, type: 'function', function: { name: called?.name, arguments: called?.arguments } };

/** Built from the fields that all servers know, since some refuse any other. */
function assistant(message: ChatMessage, ids: readonly string[], dialect: Dialect): ChatMessage | undefined {
  const content = contentOf(message);
  const calls = (message.tool_calls ?? []).map((call, at) => plainCall(call, ids[at]));
  if (content === '' && calls.length === 0 && !message.function_call) return undefined;
  const fitted: ChatMessage = { role: 'assistant', content: content || null };
  for (const field of ['name', 'function_call', CACHE_MARKER])
    if (message[field]) fitted[field] = message[field];
  const reasoning = dialect.reasoning === 'drop' ? '' : reasoningOf(message);
  if (reasoning || dialect.reasoning === 'require') fitted[REASONING_FIELDS[0]] = reasoning;
  if (calls[0] && dialect.callSignature) calls[0].extra_content = signedContent(dialect.callSignature);
  if (calls[0]) fitted.tool_calls = calls;
  return fitted;
}

function attachments(message: ChatMessage): ChatMessage | undefined {
  const images = [...partsOf(message), ...(Array.isArray(message.images) ? message.images : [])]
    .filter((part) => part?.image_url)
    .map(({ image_url }) => ({ type: 'image_url', image_url }));
  if (images.length === 0) return undefined;
  return { role: 'user', content: [{ type: 'text', text: ATTACHMENTS_LABEL }, ...images] };
}

export const shapes: Shapes<ChatMessage> = {
  roleOf,
  assistant,
  attachments,
  results: (message, [id]) => (id === message.tool_call_id ? message : { ...message, tool_call_id: id }),
  withoutCacheMarkers: unmarkedMessage,
  saying: (content) => ({ role: 'assistant', content }),
};
