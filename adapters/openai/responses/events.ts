import type { Part } from '../history/parts.ts';
import type { Item } from '../history/response-items.ts';

export interface OutputItem extends Item {
  content?: Part[] | null;
  summary?: Part[] | null;
}

export interface WireResponse {
  id?: string;
  output?: OutputItem[] | null;
  usage?: object | null;
  [field: string]: unknown;
}

/** An event of a Responses stream, with the fields that a resume reads. */
export interface WireEvent {
  type: string;
  sequence_number?: number;
  response?: WireResponse;
  output_index?: number;
  item_id?: string | undefined;
  item?: OutputItem;
  content_index?: number;
  summary_index?: number;
  part?: Part;
  delta?: string;
  [field: string]: unknown;
}

/** How a part of one type is streamed. */
export interface PartKind {
  readonly type: string;
  /** The item's field that lists it. */
  readonly list: 'content' | 'summary';
  /** The part's field that holds its words. */
  readonly field: 'text' | 'refusal';
  /** The start of the type of its `.delta` and `.done` events. */
  readonly words: string;
  /** The same for the `.added` and `.done` events of the part itself. */
  readonly part: string;
}

const inContent = (type: string, field: PartKind['field'] = 'text'): PartKind => ({
  type,
  list: 'content',
  field,
  words: `response.${type}`,
  part: 'response.content_part',
});

export const PART_KINDS: readonly PartKind[] = [
  inContent('output_text'),
  inContent('refusal', 'refusal'),
  inContent('reasoning_text'),
  {
    type: 'summary_text',
    list: 'summary',
    field: 'text',
    words: 'response.reasoning_summary_text',
    part: 'response.reasoning_summary_part',
  },
];

export const KIND_BY_DELTA: ReadonlyMap<string, PartKind> = new Map(
  PART_KINDS.map((kind) => [`${kind.words}.delta`, kind]),
);

export const ITEM_ADDED = 'response.output_item.added';
export const ITEM_DONE = 'response.output_item.done';
export const TEXT_DELTA = 'response.output_text.delta';

export const endsResponse = (event: WireEvent | null): boolean =>
  event?.type === 'response.completed' || event?.type === 'response.incomplete';

/** The client's helpers write into the items that they are given. */
export const copyItem = (item: OutputItem): OutputItem => ({
  ...item,
  ...(Array.isArray(item.content) && { content: item.content.map((part) => ({ ...part })) }),
  ...(Array.isArray(item.summary) && { summary: item.summary.map((part) => ({ ...part })) }),
});
