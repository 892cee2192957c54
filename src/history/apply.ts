import { ATTACHMENTS_NOTE } from './attachments.ts';
import type { Dialect } from './dialects.ts';
import type { HistoryEdits, Turn } from './view.ts';

/** How an adapter rewrites its host's messages. No method may change the message that it is given. */
export interface Shapes<Message> {
  roleOf(message: Message): Turn['role'];
  /** Another route's turn with nothing left that is bound to that route, or undefined if that was all of it. */
  assistant(message: Message, callIds: readonly string[], dialect: Dialect): Message | undefined;
  /** A user's turn with the media that `assistant` leaves out of this turn, if there is any. */
  attachments(message: Message, dialect: Dialect): Message | undefined;
  results(message: Message, callIds: readonly string[]): Message;
  withoutCacheMarkers(message: Message): Message;
  /** An assistant turn with only this text. */
  saying(text: string): Message;
}

export function fitMessages<Message>(
  messages: readonly Message[],
  edits: HistoryEdits,
  shapes: Shapes<Message>,
): Message[] {
  const { foreign, dialect, dropCacheMarkers } = edits;
  const fitted: Message[] = [];
  let afterResult = false;
  const add = (message: Message, role: Turn['role']): void => {
    if (afterResult && role === 'user' && dialect.afterResults)
      fitted.push(shapes.saying(dialect.afterResults));
    afterResult = role === 'tool';
    fitted.push(dropCacheMarkers ? shapes.withoutCacheMarkers(message) : message);
  };
  const waiting: Message[] = [];
  const addWaiting = (): void => {
    for (const attachments of waiting.splice(0)) add(attachments, 'user');
  };
  for (let at = 0; at < messages.length; at++) {
    const message = messages[at] as Message;
    const role = shapes.roleOf(message);
    const ids = foreign[at];
    // Nothing may come between calls and their results, and on the Responses wire one answer is several messages.
    if (waiting.length > 0 && role !== 'tool' && (role !== 'assistant' || afterResult)) addWaiting();
    if (!ids) add(message, role);
    else if (role === 'tool') add(shapes.results(message, ids), role);
    else {
      const attachments = shapes.attachments(message, dialect);
      const turn =
        shapes.assistant(message, ids, dialect) ??
        (attachments && shapes.assistant(shapes.saying(ATTACHMENTS_NOTE), ids, dialect));
      if (turn) add(turn, role);
      if (attachments) waiting.push(attachments);
    }
  }
  addWaiting();
  return fitted;
}
