import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import { type ContentBlock, mergeUsageMetadata, type UsageMetadata } from '@langchain/core/messages';
import type { AttemptContext } from '../../src/internal.ts';
import { isReasoning, isText } from './history/blocks.ts';
import { asUsage } from './resume-chunks.ts';
import { textOfBlock } from './whole-answers.ts';

type Event = ChatModelStreamEvent;

export function textOf(event: Event): string {
  if (event.event === 'content-block-start') return textOfBlock(event.content);
  return event.event === 'content-block-delta' && event.delta.type === 'text-delta' ? event.delta.text : '';
}

export const withText = (event: Event, text: string): Event =>
  event.event === 'content-block-start'
    ? { ...event, content: { ...event.content, text } }
    : ({ ...event, delta: { type: 'text-delta', text } } as Event);

/** The blocks that the caller has seen begin. Each must end with all that it holds. */
export class ShownEvents {
  readonly open = new Map<number, ContentBlock>();
  nextIndex = 0;
  /** The usage of the attempts that broke off. */
  spent: UsageMetadata | undefined;

  note(event: Event): void {
    if (event.event === 'content-block-start') {
      this.open.set(event.index, { ...event.content });
      this.nextIndex = Math.max(this.nextIndex, event.index + 1);
    } else if (event.event === 'content-block-finish') this.open.delete(event.index);
    else if (event.event === 'content-block-delta') {
      const block = this.open.get(event.index);
      const { delta } = event;
      if (block && delta.type === 'text-delta') block.text = `${block.text ?? ''}${delta.text}`;
      else if (block && delta.type === 'reasoning-delta') {
        const field = block.type === 'thinking' ? 'thinking' : 'reasoning';
        block[field] = `${block[field] ?? ''}${delta.reasoning}`;
      }
    }
  }

  /** The events that end the open blocks. */
  closing(except?: number): Event[] {
    return [...this.open]
      .filter(([index]) => index !== except)
      .map(([index, content]) => ({ event: 'content-block-finish', index, content }));
  }
}

/** Gives each event of `next` as the events that carry on the message which the caller has of `broken`. */
export function spliceEvents(
  shown: ShownEvents,
  broken: AttemptContext<unknown>,
  next: AttemptContext<unknown>,
): (event: Event) => Event[] {
  const last = shown.nextIndex - 1;
  let openText = isText(shown.open.get(last) ?? {}) ? last : undefined;
  let leading = shown.closing(openText);
  /** The caller's index for each of the new attempt's blocks. Those that it is not to see have none. */
  const indices = new Map<number, number>();
  if (broken.signs.usage) shown.spent = mergeUsageMetadata(shown.spent, asUsage(broken.signs.usage));
  const total = (usage: Partial<UsageMetadata> | undefined): UsageMetadata | undefined =>
    (shown.spent ?? usage) && mergeUsageMetadata(shown.spent, usage as UsageMetadata | undefined);

  function start(event: Extract<Event, { event: 'content-block-start' }>): Event[] {
    // What a model thinks about a request to go on is no part of the answer.
    if (next.continuation && isReasoning(event.content)) return [];
    const index = isText(event.content) ? openText : undefined;
    indices.set(event.index, index ?? shown.nextIndex);
    if (index === undefined) return [{ ...event, index: shown.nextIndex }];
    openText = undefined;
    const text = textOf(event);
    return text ? [{ event: 'content-block-delta', index, delta: { type: 'text-delta', text } }] : [];
  }

  function translate(event: Event): Event[] {
    if (event.event === 'content-block-start') return start(event);
    if (event.event === 'usage') return [{ ...event, usage: total(event.usage) ?? {} }];
    if (event.event === 'message-finish')
      return [...shown.closing(), { ...event, usage: total(event.usage) }];
    // A provider's raw events repeat the text as it sent it.
    if (event.event !== 'content-block-delta' && event.event !== 'content-block-finish') return [];
    const index = indices.get(event.index);
    if (index === undefined) return [];
    if (event.event === 'content-block-finish' && isText(event.content))
      return [{ ...event, index, content: { ...event.content, text: shown.open.get(index)?.text } }];
    return event.event === 'content-block-delta' &&
      event.delta.type === 'text-delta' &&
      event.delta.text === ''
      ? []
      : [{ ...event, index }];
  }

  for (const event of leading) shown.note(event);
  return (event) => {
    const translated = translate(event);
    for (const each of translated) shown.note(each);
    const events = [...leading, ...translated];
    leading = [];
    return events;
  };
}
