import type { OpenAI } from 'openai';
import { MIXED, type Resumer } from '../../../src/internal.ts';
import { type Part, textOf } from '../history/parts.ts';
import { takeOver } from '../take-over.ts';
import type { Attempt, StreamState } from '../types.ts';
import { addUsage } from '../usage.ts';
import {
  copyItem,
  endsResponse,
  ITEM_ADDED,
  ITEM_DONE,
  KIND_BY_DELTA,
  type OutputItem,
  TEXT_DELTA,
  type WireEvent,
  type WireResponse,
} from './events.ts';
import type { Beginning, ResponseTranscript, Slot } from './transcript.ts';
import { EventWriter } from './writer.ts';

/** These belong to the caller's request and to the response that it saw begin. */
const KEPT_FIELDS = ['id', 'created_at', 'max_output_tokens'];

/** A citation counts characters from the start of the new route's own text. */
function shifted(annotation: Readonly<Record<string, unknown>>, by: number): object {
  const moved = { ...annotation };
  for (const name of ['index', 'start_index', 'end_index'])
    if (typeof moved[name] === 'number') moved[name] = Math.max(0, moved[name] + by);
  return moved;
}

/** Makes the events of the attempt that takes over read as the rest of the response that broke off. */
class Splice {
  readonly #seen: ResponseTranscript;
  readonly #began: Beginning;
  readonly #writer: EventWriter;
  readonly #mark: { fallchain?: string };
  readonly #earlierUsage: object | null | undefined;
  /** The caller has part of a message, which the new route's first message continues. */
  readonly #joins: boolean;
  /** By the new route's `output_index`, the caller's index of each item that passes as it is. */
  readonly #passed = new Map<number, number>();
  #message: Slot | undefined;
  #joined: { index: number; item: OutputItem } | undefined;

  constructor(broken: Attempt, next: Attempt) {
    this.#seen = takeOver<ResponseTranscript>(broken, next);
    const { props, onResumed } = broken.state as StreamState;
    this.#seen.began ??= { props, onResumed };
    this.#began = this.#seen.began;
    this.#writer = new EventWriter(this.#seen);
    this.#earlierUsage = this.#seen.usage;
    // No route holds these items as the caller has them, so none may take them for its own.
    this.#mark = next.fitting ? { fallchain: MIXED } : {};
    const slots = [...this.#seen.slots.values()];
    this.#message = slots.findLast(({ item, done }) => item.type === 'message' && !done);
    this.#joins = slots.some(({ item }) => item.type === 'message');
    for (const slot of slots) {
      Object.assign(slot.item, this.#mark);
      if (slot !== this.#message) this.#writer.closeItem(slot, 'incomplete');
    }
  }

  /** What the caller is to see in place of this event. */
  translate(event: WireEvent): WireEvent[] {
    if (endsResponse(event)) this.#end(event, event.response ?? {});
    else if (event && !event.response) this.#onItemEvent(event, event.output_index ?? 0);
    return this.#writer.take();
  }

  #onItemEvent(event: WireEvent, index: number): void {
    const { type, item } = event;
    if (type === ITEM_ADDED && item) this.#onItem(item, index);
    else if (this.#passed.has(index)) {
      const marked = item && this.#joins && { item: { ...item, ...this.#mark } };
      this.#writer.write({ ...event, ...marked, output_index: this.#passed.get(index) });
    } else {
      if (type === TEXT_DELTA) this.#joined ??= { index, item: { id: event.item_id } };
      if (index === this.#joined?.index) this.#onJoinedEvent(event);
    }
  }

  #onItem(item: OutputItem, index: number): void {
    if (this.#joins) {
      if (item.type === 'message' && !this.#joined) {
        this.#joined = { index, item };
        return;
      }
      // What the model thinks or looks up before it goes on has no place in the middle of a message.
      if (item.type === 'reasoning' || (!this.#joined && !item.call_id)) return;
      this.#closeMessage();
    }
    this.#passed.set(index, this.#writer.addItem(this.#joins ? { ...item, ...this.#mark } : item).index);
  }

  #onJoinedEvent(event: WireEvent): void {
    const kind = KIND_BY_DELTA.get(event.type);
    if (kind && event.delta) {
      const blank = { type: 'message', role: 'assistant', status: 'in_progress', content: [] };
      this.#message ??= this.#writer.addItem({ ...this.#joined?.item, ...blank, ...this.#mark });
      this.#writer.addWords(this.#message, kind, event);
    } else if (event.type === 'response.content_part.done') this.#keepCitations(event.part);
    else if (event.type === ITEM_DONE) this.#closeMessage(event.item?.status);
  }

  #keepCitations(own: Part | undefined): void {
    const part = this.#message?.open?.part;
    if (!part || !Array.isArray(own?.annotations) || own.annotations.length === 0) return;
    const by = (part.text?.length ?? 0) - (own.text?.length ?? 0);
    part.annotations = [part.annotations ?? [], own.annotations.map((each) => shifted(each, by))].flat();
  }

  #closeMessage(status?: unknown): void {
    if (this.#message) this.#writer.closeItem(this.#message, status);
    this.#message = undefined;
  }

  #end(event: WireEvent, own: WireResponse): void {
    const { slots, start } = this.#seen;
    for (const [index, callersIndex] of this.#passed) {
      const slot = slots.get(callersIndex) as Slot;
      const whole = own.output?.[index];
      if (whole && !slot.done) slot.item = { ...slot.item, ...whole };
    }
    const status = event.type === 'response.completed' ? 'completed' : 'incomplete';
    for (const slot of [...slots.values()]) this.#writer.closeItem(slot, status);
    const output = [...slots.values()].map(({ item }) => copyItem(item));
    const response: WireResponse = { ...own, output, usage: addUsage(this.#earlierUsage, own.usage) };
    for (const name of KEPT_FIELDS) if (start && name in start) response[name] = start[name];
    if ('output_text' in own)
      response.output_text = output
        .map((item) => (item.type === 'message' ? textOf(item.content) : ''))
        .join('');
    this.#began.onResumed?.(response as never);
    this.#writer.write({ ...event, response });
  }
}

export const responsesResumer: Resumer<OpenAI, WireEvent> = {
  textOf: (event) => (event?.type === TEXT_DELTA && event.delta) || '',
  withText: (event, delta) => ({ ...event, delta }),
  splice(broken, next) {
    const splice = new Splice(broken, next);
    return (event) => splice.translate(event);
  },
};
