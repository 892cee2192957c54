import type { Client, HistoryEdits, Need, Shapes, Turn } from '../../../src/internal.ts';
import type { Body } from '../types.ts';

/** Adds its route's stamp to a provider's answer, or to each chunk of one stream, in place. */
export type Stamper = (piece: never) => void;

/** How the history of chat completions, or of Responses, is read and rewritten. */
export interface HistoryForm<Message> {
  readonly client: Client;
  /** The field of the body that holds the history. */
  readonly field: string;
  readonly shapes: Shapes<Message>;
  stampOf(message: Message): string | undefined;
  unstamped(message: Message): Message;
  turnOf(message: Message, at: number, messages: readonly Message[]): Turn;
  needsOf(body: Body, messages: readonly Message[]): Need[];
  /** What the edits change outside the history. */
  fitSettings?(body: Body, edits: HistoryEdits): Body;
  stamper(stamp: string): Stamper;
}
