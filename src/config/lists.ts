import type { ChainConfig, Config, Entry } from './types.ts';

type EntryList = readonly Entry[];

/** Slots and roles may each get a copy of a chain's entries, so their product needs a bound. */
export const MAX_COPIED_ENTRIES = 200_000;

/** A chain's own entries, then those of each of its time slots. */
export const entryLists = ({ entries, timeSlots }: ChainConfig): EntryList[] => [
  entries,
  ...timeSlots.map((slot) => slot.chain),
];

/** The lists of a config's chains and of its roles' chains. */
export const chainLists = ({ chains, roles }: Config): EntryList[] =>
  [...chains, ...roles.flatMap(({ chain }) => chain ?? [])].flatMap(entryLists);

/** Every list of entries in a config: those of its chains, slots, roles and children. */
export function declaredLists(config: Config): EntryList[] {
  const lists = chainLists(config);
  const forChildren = config.delegation?.fallbackProviders;
  return Array.isArray(forChildren) ? [...lists, forChildren] : lists;
}
