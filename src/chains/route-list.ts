import { resolveWildcards, routeLabel } from '../config/entries.ts';
import { CHAIN_PROVIDER, type Entry } from '../config/types.ts';
import { digest } from '../digest.ts';
import { FallchainError } from '../errors.ts';
import type { Candidate } from '../events.ts';
import type { Route } from './route.ts';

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
  const counts = new Map<string, number>();
  const positionOf = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) as number;
  for (const entry of resolveWildcards(entries)) {
    const route = undispatchable(entry) ?? bind(entry);
    if (typeof route === 'string') {
      excluded.push({ route: routeLabel(entry), skipped: route });
      continue;
    }
    // Routes whose keys cannot be read may be on different accounts, however alike they look.
    const twin = positionOf(route.id);
    const account = route.instanceId === undefined ? 1 : positionOf(route.origin);
    const id = twin === 1 ? route.id : `${route.id}~${twin}`;
    const origin = account === 1 ? route.origin : digest(route.origin, `${account}`);
    routes.push(twin === 1 && account === 1 ? route : { ...route, id, origin });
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
