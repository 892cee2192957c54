import type { Route } from '../chains/route.ts';
import type { Client, Dialect, InputKind } from './dialects.ts';

/** One message of a history, as far as fitting cares. */
export interface Turn {
  /** `other` is a message that neither opens nor continues a tool loop, such as a system prompt. */
  readonly role: 'user' | 'assistant' | 'tool' | 'other';
  /** The calls that an assistant turn makes, or that a tool turn answers, in order. */
  readonly callIds: readonly string[];
  readonly stamp?: string | undefined;
  /** One of the signatures, item ids or encrypted values in the turn, if it has any. */
  readonly seal?: string | undefined;
  readonly hasReasoning?: boolean;
  /** The turn refers to content kept at its writer's provider, so it must not be rewritten. It is also a `Need`. */
  readonly held?: boolean;
}

/** Something in a request that not every route can take. Its text is logged, so it holds none of the user's. */
export type Need =
  | { readonly input: InputKind }
  /** Earlier content that only the writer with this stamp can read. With none, that is the first entry. */
  | { readonly held: string; readonly stamp?: string | undefined }
  /** A file of this route's account, which any of its APIs can read. With none, that is the first entry's. */
  | { readonly upload: string; readonly owner?: Route<unknown> | undefined }
  /** A tool that the first entry's endpoint runs, on a wire where tools do not name their provider. */
  | { readonly hostedTool: true }
  /** The adapter knows that the route's package has no way to send this. */
  | { readonly unsendable: string };

/** A request's history, as an adapter shows it. */
export interface HistoryView<Target> {
  clientOf(route: Route<Target>): Client;
  /**
   * Whether every assistant turn has this stamp, or none if `orUnstamped`, and the request continues no
   * stamped response id. It runs on every call, so it must not allocate.
   */
  isAllBy(stamp: string, orUnstamped: boolean): boolean;
  /** One for each message, in order. */
  turns(): readonly Turn[];
  needs(route: Route<Target>, routeList: readonly Route<Target>[]): readonly Need[];
}

/** What an adapter must change in the history for one attempt. */
export interface HistoryEdits {
  /**
   * By message index. A list marks a turn that another route wrote, or a result of its calls: remove what is
   * bound to that route, and use these ids in place of `Turn.callIds`.
   */
  readonly foreign: readonly (readonly string[] | undefined)[];
  /** Its `reasoning` and `callSignature` apply to the foreign turns. */
  readonly dialect: Dialect;
  readonly dropCacheMarkers: boolean;
  /** Send no thinking budget: the open tool loop has a turn without the route's own thinking. */
  readonly pauseThinking: boolean;
}

/** What one attempt must change in the history, and how its own answer is marked. */
export interface AttemptHistory {
  /** What the attempt's own turn is stamped with. */
  readonly stamp: string;
  /** Unstamped turns and ids are presumed to be this route's. */
  readonly isFirstEntry: boolean;
  /** Undefined when the request goes as it is. */
  readonly edits: HistoryEdits | undefined;
}

export const NO_CALLS: readonly string[] = [];
export const USER_TURN: Turn = { role: 'user', callIds: NO_CALLS };
export const OTHER_TURN: Turn = { role: 'other', callIds: NO_CALLS };
