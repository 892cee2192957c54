import type { Part } from '../history/parts.ts';
import type { StreamState, Transcript } from '../types.ts';
import {
  copyItem,
  ITEM_ADDED,
  ITEM_DONE,
  KIND_BY_DELTA,
  type OutputItem,
  PART_KINDS,
  type PartKind,
  type WireEvent,
  type WireResponse,
} from './events.ts';

interface OpenPart {
  readonly kind: PartKind;
  readonly index: number;
  readonly part: Part;
  /** The event with its whole text has been sent. */
  wordsDone: boolean;
}

export interface Slot {
  /** The item's `output_index`. */
  readonly index: number;
  item: OutputItem;
  done: boolean;
  open?: OpenPart | undefined;
}

/** The request that began a resumed response. */
export interface Beginning extends Pick<StreamState, 'props' | 'onResumed'> {}

const PART_ADDED = /_part\.added$/;
const PART_DONE = /_part\.done$/;

/** The response as the caller has seen it so far. */
export class ResponseTranscript implements Transcript {
  /** The fields of the first event that had a response. */
  start: WireResponse | undefined;
  /** Set once another attempt has taken over. */
  began: Beginning | undefined;
  usage: object | null | undefined;
  sequence: number | undefined;
  readonly slots: Map<number, Slot> = new Map();

  note(event: WireEvent): void {
    const { type, output_index: index = 0, item, response } = event;
    this.sequence = event.sequence_number ?? this.sequence;
    const kind = KIND_BY_DELTA.get(type);
    if (kind) {
      const slot = this.slots.get(index) ?? this.#implied(index, event, kind);
      const { part } =
        slot.open?.kind === kind ? slot.open : this.#open(slot, event, kind, { type: kind.type });
      part[kind.field] = (part[kind.field] ?? '') + (event.delta ?? '');
    } else if (response) {
      this.start ??= { ...response };
      this.usage = response.usage ?? this.usage;
    } else if (item && (type === ITEM_ADDED || type === ITEM_DONE)) {
      this.slots.set(index, { index, item: copyItem(item), done: type === ITEM_DONE });
    } else this.#notePart(this.slots.get(index), event);
  }

  #notePart(slot: Slot | undefined, event: WireEvent): void {
    if (!slot) return;
    const { type, part } = event;
    const { open } = slot;
    const kind = PART_ADDED.test(type) && PART_KINDS.find((each) => each.type === part?.type);
    if (kind) this.#open(slot, event, kind, { ...part });
    else if (open && PART_DONE.test(type)) {
      Object.assign(open.part, part);
      slot.open = undefined;
    } else if (open && type === `${open.kind.words}.done`) open.wordsDone = true;
    else if (open && event.annotation)
      open.part.annotations = [...((open.part.annotations as object[] | undefined) ?? []), event.annotation];
  }

  /** Some servers send deltas without announcing their item. */
  #implied(index: number, { item_id: id }: WireEvent, kind: PartKind): Slot {
    const isReasoning = kind.words.startsWith('response.reasoning');
    const item = isReasoning
      ? { id, type: 'reasoning', summary: [] }
      : { id, type: 'message', role: 'assistant' };
    const slot = { index, item, done: false };
    this.slots.set(index, slot);
    return slot;
  }

  #open(slot: Slot, event: WireEvent, kind: PartKind, part: Part): OpenPart {
    const parts = slot.item[kind.list] ?? [];
    const index = Math.min(event[`${kind.list}_index`] ?? parts.length, parts.length);
    // An item may be announced with its first part already in it.
    parts[index] = { ...parts[index], ...part };
    slot.item[kind.list] = parts;
    slot.open = { kind, index, part: parts[index], wordsDone: false };
    return slot.open;
  }
}
