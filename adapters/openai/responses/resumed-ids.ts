import QuickLRU from 'quick-lru';
import type { Body } from '../types.ts';

// A resumed response keeps the id that its stream began with, but only the route that finished it has stored
// the whole answer.

const IDS_KEPT = 10_000;

let finishedAs: QuickLRU<unknown, string> | undefined;

export function noteResumed(callersId: string | undefined, storedId: string | undefined): void {
  finishedAs ??= new QuickLRU({ maxSize: IDS_KEPT });
  if (callersId && storedId) finishedAs.set(callersId, storedId);
}

/** The body, continuing the stored response in place of one that broke off. */
export function withStoredPrevious(body: Body): Body {
  const stored = finishedAs?.get(body.previous_response_id);
  return stored === undefined ? body : { ...body, previous_response_id: stored };
}
