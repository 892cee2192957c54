import { copyItem, ITEM_ADDED, ITEM_DONE, type OutputItem, type PartKind, type WireEvent } from './events.ts';
import type { ResponseTranscript, Slot } from './transcript.ts';

/** Writes the events that carry on a response, so that each fits what the caller has already had. */
export class EventWriter {
  readonly #seen: ResponseTranscript;
  #written: WireEvent[] = [];

  constructor(seen: ResponseTranscript) {
    this.#seen = seen;
  }

  /** The events written since the last call. */
  take(): WireEvent[] {
    const written = this.#written;
    this.#written = [];
    return written;
  }

  write(event: WireEvent): void {
    const { sequence } = this.#seen;
    const numbered = sequence === undefined ? event : { ...event, sequence_number: sequence + 1 };
    this.#seen.note(numbered);
    this.#written.push(numbered);
  }

  addItem(item: OutputItem): Slot {
    const index = Math.max(-1, ...this.#seen.slots.keys()) + 1;
    this.write({ type: ITEM_ADDED, output_index: index, item });
    return this.#seen.slots.get(index) as Slot;
  }

  /** Adds words to the slot's open part, or to a new one if that is of another kind or has ended. */
  addWords(slot: Slot, kind: PartKind, delta: WireEvent): void {
    if (slot.open?.kind !== kind || slot.open.wordsDone) {
      this.closePart(slot);
      const part = {
        type: kind.type,
        [kind.field]: '',
        ...(kind.type === 'output_text' && { annotations: [] }),
      };
      this.write({
        type: `${kind.part}.added`,
        ...placeOf(slot, kind, slot.item[kind.list]?.length ?? 0),
        part,
      });
    }
    this.write({ ...delta, ...placeOf(slot, kind, slot.open?.index ?? 0) });
  }

  closePart(slot: Slot): void {
    if (!slot.open) return;
    const { kind, index, part, wordsDone } = slot.open;
    const place = placeOf(slot, kind, index);
    const words = {
      [kind.field]: part[kind.field] ?? '',
      ...(kind.type === 'output_text' && { logprobs: [] }),
    };
    if (!wordsDone) this.write({ type: `${kind.words}.done`, ...place, ...words });
    this.write({ type: `${kind.part}.done`, ...place, part: { ...part } });
  }

  closeItem(slot: Slot, status: unknown = 'completed'): void {
    if (slot.done) return;
    this.closePart(slot);
    slot.done = true;
    const item = { ...copyItem(slot.item), ...('status' in slot.item && { status }) };
    this.write({ type: ITEM_DONE, output_index: slot.index, item });
  }
}

const placeOf = ({ index, item }: Slot, { list }: PartKind, at: number): object => ({
  item_id: item.id,
  output_index: index,
  [`${list}_index`]: at,
});
