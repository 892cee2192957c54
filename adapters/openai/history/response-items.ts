import {
  ATTACHMENTS_LABEL,
  bareId,
  blockText,
  imageUrlOf,
  NO_CALLS,
  OTHER_TURN,
  type Shapes,
  stampOfId,
  type Turn,
  USER_TURN,
  unmarkedMessage,
} from '../../../src/internal.ts';
import { type Part, textOf } from './parts.ts';

/** An item of a response's input or output. */
export interface Item {
  type?: string | null;
  role?: string;
  id?: string;
  /** Null on what the provider ran itself. */
  call_id?: string | null;
  approval_request_id?: string;
  content?: string | Part[] | null;
  output?: unknown;
  /** The stamp of a resumed answer's item, whose id the caller already had. */
  fallchain?: string;
  [field: string]: unknown;
}

/** Items that hold nothing to read. */
const OPAQUE_ITEMS: readonly unknown[] = ['reasoning', 'compaction', 'mcp_list_tools'];

/** A reference may leave out its type. */
const isReference = ({ type, role }: Item): boolean => type === 'item_reference' || (!type && !role);

export const stampOf = (item: Item): string | undefined =>
  item.fallchain ?? stampOfId(item.id) ?? stampOfId(item.approval_request_id);

export function unstamped(item: Item): Item {
  const { fallchain: _stamp, ...bare } = item;
  // An item that came with no id was given one that is only a stamp.
  if (item.id) bare.id = bareId(item.id) || undefined;
  if (item.approval_request_id) bare.approval_request_id = bareId(item.approval_request_id);
  return bare;
}

function roleOf({ type, role, call_id }: Item): Turn['role'] {
  if (role) return role === 'user' || role === 'assistant' ? role : 'other';
  if (type?.endsWith('_output')) return call_id === null ? 'assistant' : 'tool';
  const isModels = !type || /_call$|^(?:item_reference|reasoning|compaction)$|^mcp_/.test(type);
  return isModels ? 'assistant' : 'other';
}

/** A name for the item's content, if only the route that wrote it can read it and it cannot be left out. */
export function heldBy(item: Item, items: readonly Item[]): string | undefined {
  if (isReference(item)) return item.id?.startsWith('rs_') ? undefined : 'a referenced item';
  // If the turns that it summarises are gone, this encrypted item is their only copy.
  if (item.type === 'compaction' && item === items.find((each) => roleOf(each) === 'assistant'))
    return 'the compacted history';
  if (item.type === 'mcp_approval_response' && item === items.at(-1)) return 'the approved tool call';
  return item.type === 'computer_call' ? 'the computer session' : undefined;
}

export function turnOf(item: Item, _at: number, items: readonly Item[]): Turn {
  const role = roleOf(item);
  if (role === 'user' || role === 'other') return role === 'user' ? USER_TURN : OTHER_TURN;
  const callIds = item.call_id == null ? NO_CALLS : [item.call_id];
  const held = heldBy(item, items) !== undefined;
  return {
    role,
    callIds,
    stamp: stampOf(item),
    seal: item.id,
    hasReasoning: item.type === 'reasoning',
    held,
  };
}

const saying = (content: string): Item => ({ role: 'assistant', content });

function withCallId(item: Item, [callId]: readonly string[]): Item {
  const { id: _id, parsed_arguments: _parsed, ...rest } = item;
  return { ...rest, call_id: callId };
}

/** A model's item without what is bound to its route. */
export function plainItem(item: Item, ids: readonly string[]): Item | undefined {
  if (ids.length > 0) return withCallId(item, ids);
  // A reference to anything but reasoning is held, and is never fitted.
  if (isReference(item) || OPAQUE_ITEMS.includes(item.type)) return undefined;
  if (!item.role) return saying(blockText(item));
  const text = textOf(item.content);
  return text === '' ? undefined : { ...saying(text), phase: item.phase ?? undefined };
}

function attachments({ type, result }: Item): Item | undefined {
  if (type !== 'image_generation_call' || !result || typeof result !== 'string') return undefined;
  const image = { type: 'input_image', image_url: imageUrlOf(result), detail: 'auto' };
  return { role: 'user', content: [{ type: 'input_text', text: ATTACHMENTS_LABEL }, image] };
}

export const shapes: Shapes<Item> = {
  roleOf,
  assistant: plainItem,
  attachments,
  results: withCallId,
  withoutCacheMarkers: unmarkedMessage,
  saying,
};
