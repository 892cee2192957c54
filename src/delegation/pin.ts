import { undispatchable } from '../chains/route-list.ts';
import { routeName } from '../config/entries.ts';
import { withoutUndefined } from '../config/schema/structure.ts';
import type { Entry, Pin } from '../config/types.ts';
import { FallchainError } from '../errors.ts';

const hasOwnKey = (pin: Pin): boolean => (pin.keyEnv ?? pin.apiKey) !== undefined;
const namesEndpoint = (pin: Pin): boolean => (pin.provider ?? pin.baseUrl) !== undefined;

/** Fills in what a pin leaves out from one of the parent's routes. */
function pinnedEntry(pin: Pin, parent: Entry | undefined): Entry {
  const provider = pin.provider ?? parent?.provider;
  const model = pin.model ?? parent?.model;
  if (provider === undefined || model === undefined) {
    const missing = provider === undefined ? 'provider' : 'model';
    throw new FallchainError(
      'EMPTY_EFFECTIVE_CHAIN',
      `The pin names no ${missing}, and the parent's chain has no entry to take one from.`,
    );
  }
  const entry: Entry = { ...pin, provider, model };
  if (undispatchable(entry)) {
    throw new FallchainError(
      'UNDISPATCHABLE_EFFECTIVE_HEAD',
      `${routeName(entry)} cannot be a pin: it is not one model.`,
    );
  }
  if (!parent || namesEndpoint(pin)) return entry;
  // A model alone stays on the parent's endpoint, which may be a private one.
  const { baseUrl, keyEnv, apiKey, pool, id, weight } = parent;
  if (hasOwnKey(pin)) return withoutUndefined({ baseUrl, ...entry });
  if (model === parent.model)
    return pin.options ? { ...parent, options: { ...parent.options, ...pin.options } } : parent;
  return withoutUndefined({ baseUrl, keyEnv, apiKey, ...(pool && { pool, id, weight }), ...entry });
}

/** The routes that a pin stands for, given the parent's first entry, which may be a pool of several. */
export function pinnedEntries(pin: Pin, first: readonly Entry[]): Entry[] {
  // A key or an endpoint is for one route, and must not go to every member of a pool.
  if (first.length < 2 || namesEndpoint(pin) || hasOwnKey(pin)) return [pinnedEntry(pin, first[0])];
  const serving = first.filter(({ model }) => model === pin.model);
  return (serving.length > 0 ? serving : first).map((member) => pinnedEntry(pin, member));
}
