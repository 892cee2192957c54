import QuickLRU from 'quick-lru';
import type { Fallbacks } from '../../../src/index.ts';
import type { Body } from '../types.ts';

// A resumed response keeps the id that its stream began with, but only the route that finished it has stored
// the whole answer.

const IDS_KEPT = 10_000;

const storedIds = new WeakMap<Fallbacks, QuickLRU<unknown, string>>();

export function noteResumed(fallbacks: Fallbacks, callersId?: string, storedId?: string): void {
  const ids = storedIds.get(fallbacks) ?? new QuickLRU({ maxSize: IDS_KEPT });
  if (callersId && storedId) storedIds.set(fallbacks, ids.set(callersId, storedId));
}

/** The body, continuing the stored response in place of one that broke off. */
export function withStoredPrevious(fallbacks: Fallbacks, body: Body): Body {
  const stored = body.previous_response_id && storedIds.get(fallbacks)?.get(body.previous_response_id);
  return stored ? { ...body, previous_response_id: stored } : body;
}
