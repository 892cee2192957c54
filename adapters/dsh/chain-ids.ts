/**
 * A child's chain is named by a model id that holds all that is needed to rebuild it, because the id is what
 * dsh stores and gives back on resume. Session logs keep these ids, so their format may only be added to:
 *
 *   pin:<route> or child:<route>   the first route, as `provider/model` or `provider/model@effort`
 *   ?from=<chain>                  the chain that holds the route's own settings, and the policy
 *   ?policy=<chain>                the chain that holds the policy alone
 *   &pool=<member>,...             after `from`, a whole pool, each member as `route:id:weight`
 */
import QuickLRU from 'quick-lru';
import { findChain } from '../../src/chains/chain.ts';
import { resolveWildcards, routeName } from '../../src/config/entries.ts';
import { entryLists } from '../../src/config/lists.ts';
import { groupedByPool, poolOf } from '../../src/config/pools.ts';
import { withoutUndefined } from '../../src/config/schema/structure.ts';
import { type ChainSpec, type Config, type Entry, resolveChildChain } from '../../src/index.ts';
import { EFFORTS, splitEffort } from './rules.ts';

const CHILD_ID = /^(pin|child):([^/]+\/.+?)(?:\?(from|policy)=([^?&]*)(?:&pool=([^?]*))?)?$/;
const CHILD_CHAINS_KEPT = 256;

const childChains = new WeakMap<Config, QuickLRU<string, ChainSpec>>();

const declaredChain = (config: Config, id: string): ChainSpec | undefined =>
  config.chains.find((chain) => chain.id === id) ?? config.roles.find((role) => role.chain?.id === id)?.chain;

export const isChainId = (config: Config, id: string): boolean =>
  CHILD_ID.test(id) || declaredChain(config, id) !== undefined;

function routeText(entry: Entry): string {
  const effort = EFFORTS.find((level) => level === entry.options?.reasoningEffort);
  return effort ? `${routeName(entry)}@${effort}` : routeName(entry);
}

const memberText = (member: Entry): string =>
  [routeText(member), member.id ?? '', member.weight ?? ''].map(encodeURIComponent).join(':');

export function childChainId({ entries, pinned, policy }: ChainSpec, parentId: string): string {
  const members = groupedByPool(entries)[0] as Entry[];
  const first = members[0] as Entry;
  const { provider: _provider, model: _model, fromWildcard: _resolved, ...settings } = first;
  const parent = CHILD_ID.exec(parentId);
  const source = parent ? parent[4] : encodeURIComponent(parentId);
  const id = `${pinned ? 'pin' : 'child'}:${routeText(first)}`;
  if (members.length > 1) return `${id}?from=${source ?? ''}&pool=${members.map(memberText).join(',')}`;
  if (source === undefined) return id;
  if (Object.keys(settings).length > 0) return `${id}?from=${source}`;
  return policy ? `${id}?policy=${source}` : id;
}

/** The route that an id names, with the settings of the entry that is most like it. */
function entryOf(declared: readonly Entry[], route: string, id?: string, weight?: string): Entry {
  const slash = route.indexOf('/');
  const named = { provider: route.slice(0, slash), ...splitEffort(route.slice(slash + 1)) };
  const alike = declared.filter(
    (entry) => routeName(entry) === routeName(named) && (id === undefined || id === (entry.id ?? '')),
  );
  const own = alike.find((entry) => routeText(entry) === route) ?? alike[0];
  return withoutUndefined({
    ...own,
    ...named,
    options: named.options ? { ...own?.options, ...named.options } : own?.options,
    id: id || own?.id,
    weight: Number(weight) > 0 ? Number(weight) : undefined,
    pool: undefined,
    fromWildcard: undefined,
  });
}

/** An id may come from a model's own words, so a bad escape in it must not throw. */
const decoded = (text: string): string => new URLSearchParams(`t=${text}`).get('t') ?? '';

function rebuildChild(config: Config, id: string): ChainSpec | undefined {
  const [, kind, route, use, from, pool] = CHILD_ID.exec(id) ?? [];
  if (!route) return undefined;
  const source = from === undefined ? undefined : declaredChain(config, decoded(from));
  const declared = source && use === 'from' ? entryLists(source).flatMap(resolveWildcards) : [];
  const member = (text: string): Entry => {
    const [name = '', memberId = '', weight] = text.split(':').map(decoded);
    return entryOf(declared, name, memberId, weight);
  };
  const entries = pool ? poolOf(pool.split(',').map(member)) : [entryOf(declared, route)];
  // As a pinned parent, the first route stays whatever `delegation` pins today.
  const { chain } = resolveChildChain({
    parent: { id, entries, timeSlots: [], pinned: true, policy: source?.policy },
    delegation: config.delegation,
  });
  return { ...chain, id, pinned: kind === 'pin' };
}

/** The chain behind a model of the chain provider. Throws `UNKNOWN_CHAIN`. */
export function chainById(config: Config, id: string): ChainSpec {
  const known = declaredChain(config, id) ?? childChains.get(config)?.get(id);
  if (known) return known;
  const child = rebuildChild(config, id);
  if (!child) return findChain(config, id);
  const cache = childChains.get(config) ?? new QuickLRU<string, ChainSpec>({ maxSize: CHILD_CHAINS_KEPT });
  childChains.set(config, cache.set(id, child));
  return child;
}
