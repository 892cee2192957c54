import { resolveWildcards, routeLabel } from '../config/entries.ts';
import { CHAIN_PROVIDER, type Entry } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { Candidate } from '../events.ts';
import { asTwin, type Route } from './route.ts';

/** A list of entries, bound: the routes in order, and the entries that can never be tried. */
export interface RouteList<Target> {
  readonly routes: readonly Route<Target>[];
  readonly excluded: readonly Candidate[];
}

/** Why no host could call this entry, once wildcards are resolved. */
export function undispatchable(entry: Entry): string | undefined {
  if (entry.provider === CHAIN_PROVIDER && !entry.instance) return 'leads back to a chain';
  return entry.model === '*' ? 'no exact entry before the wildcard' : undefined;
}

/** `bind` returns the entry's route, or the reason that it has none. */
export function buildRouteList<Target>(
  entries: readonly Entry[],
  bind: (entry: Entry) => Route<Target> | string,
): RouteList<Target> {
  const routes: Route<Target>[] = [];
  const excluded: Candidate[] = [];
  const twins = new Map<string, number>();
  for (const entry of resolveWildcards(entries)) {
    const route = undispatchable(entry) ?? bind(entry);
    if (typeof route === 'string') {
      excluded.push({ route: routeLabel(entry), skipped: route });
      continue;
    }
    const position = (twins.get(route.id) ?? 0) + 1;
    twins.set(route.id, position);
    routes.push(position === 1 ? route : asTwin(route, position));
  }
  return { routes, excluded };
}

export function assertDispatchable(chainId: string, { routes, excluded }: RouteList<unknown>): void {
  if (routes.length > 0) return;
  if (excluded.length === 0) {
    throw new FallchainError('EMPTY_EFFECTIVE_CHAIN', `The chain ${chainId} has no entries at this moment.`);
  }
  throw new FallchainError(
    'UNDISPATCHABLE_EFFECTIVE_HEAD',
    `The chain ${chainId} has no entry that can be called: ${describeCandidates(excluded)}.`,
  );
}

export function describeCandidates(candidates: readonly Candidate[]): string {
  return candidates.map(({ route, skipped }) => (skipped ? `${route} (${skipped})` : route)).join(', ');
}
