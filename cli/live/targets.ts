import { undispatchable } from '../../src/chains/route-list.ts';
import { normalizeEntries, resolveWildcards } from '../../src/config/entries.ts';
import { chainLists } from '../../src/config/lists.ts';
import type { Config, Entry } from '../../src/config/types.ts';
import { resolveChildChain } from '../../src/delegation/child-chain.ts';

const callable = (entries: readonly Entry[]): Entry[] =>
  resolveWildcards(entries).filter((entry) => !undispatchable(entry));

/** A pin may take its provider or model from the parent, so each list can give children another route. */
function childLists({ delegation }: Config, parentLists: Entry[][]): (readonly Entry[])[] {
  const pin = delegation?.pin;
  const needsParent = pin !== undefined && !(pin.provider && pin.model);
  return [...parentLists, ...(needsParent ? [] : [[]])].map(
    (entries) => resolveChildChain({ parent: { id: '', entries, timeSlots: [] }, delegation }).chain.entries,
  );
}

/** As on `fallbackClient`: an entry's own key wins, and its own `baseUrl` inherits none. */
function withEndpoint(entry: Entry, { providers }: Config): Entry {
  const declared = providers[entry.provider];
  if (!declared || entry.baseUrl !== undefined) return entry;
  const hasOwnKey = (entry.keyEnv ?? entry.apiKey) !== undefined;
  return { ...entry, ...(hasOwnKey ? { baseUrl: declared.baseUrl } : declared) };
}

/** Every route that a request or a child can get at any time, once, with its endpoint if the file has it. */
export function targetsOf(config: Config): Entry[] {
  const lists = chainLists(config)
    .map(callable)
    .filter((entries) => entries.length > 0);
  const entries = [...lists, ...childLists(config, lists).map(callable)].flat();
  return normalizeEntries(entries.map((entry) => withEndpoint(entry, config)));
}
