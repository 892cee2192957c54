import { normalizeEntries } from '../config/entries.ts';
import { entryLists } from '../config/lists.ts';
import type { ChainConfig, Config, Entry } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { CallEvent } from '../events.ts';
import type { Fallbacks } from '../fallbacks.ts';
import type { Route } from './route.ts';
import type { RouteList } from './route-list.ts';

export interface ChainSpec extends ChainConfig {
  /** The chain belongs to a pinned child, whose descendants stay on its first entry. */
  pinned?: boolean;
}

export interface RouteSource<Target> {
  routeList(entries: readonly Entry[]): RouteList<Target>;
}

/** What a wrapped model holds and each of its requests walks. */
export interface Chain<Target> {
  readonly fallbacks: Fallbacks;
  readonly binder: RouteSource<Target>;
  /** The chain as it is declared now; a reload changes it. */
  spec(): ChainSpec;
  readonly role?: string | undefined;
  /** The first entry is a model that the caller wrapped, so per-call credentials are that model's. */
  readonly inline?: boolean;
  /** For a subagent's chain: the outermost one, for which a call's own headers were written. */
  readonly root?: Chain<Target> | undefined;
  /** For a host that shows a call's events itself. */
  readonly listener?: ((event: CallEvent) => unknown) | undefined;
}

export function findChain(config: Config, id: string): ChainConfig {
  const chain = config.chains.find((candidate) => candidate.id === id);
  if (chain) return chain;
  const declared = config.chains.map((candidate) => candidate.id).join(', ') || 'none';
  throw new FallchainError(
    'UNKNOWN_CHAIN',
    `No chain has the id ${JSON.stringify(id)}. Declared: ${declared}.`,
  );
}

export function namedChain<Target>(
  fallbacks: Fallbacks,
  binder: RouteSource<Target>,
  config: () => Config,
  id: string,
): Chain<Target> {
  findChain(config(), id);
  return { fallbacks, binder, spec: () => findChain(config(), id) };
}

/** Each entry carries its model as `instance`. */
export function inlineChain<Target>(
  fallbacks: Fallbacks,
  binder: RouteSource<Target>,
  members: readonly Entry[],
): Chain<Target> {
  const spec: ChainSpec = { id: 'inline', entries: normalizeEntries(members), timeSlots: [] };
  binder.routeList(spec.entries);
  fallbacks.noteInlineEntries(spec.entries);
  return { fallbacks, binder, spec: () => spec, inline: true };
}

/** Every route that the chain can use, at any time of the week. */
export function allRoutes<Target>(binder: RouteSource<Target>, chain: ChainConfig): Route<Target>[] {
  return entryLists(chain).flatMap((entries) => binder.routeList(entries).routes);
}
