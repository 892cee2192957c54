import type { Route } from '../chains/route.ts';
import { digest } from '../digest.ts';
import type { RouteStats } from '../memory/route-state.ts';

/** A member that was out catches up by at most this many of the lightest member's calls. */
const MOST_BEHIND = 4;

export interface PoolInput<Target> {
  readonly affinity: string | undefined;
  statsOf(route: Route<Target>): RouteStats;
  sendsCredentials(route: Route<Target>): boolean;
  wroteLastTurn(route: Route<Target>): boolean;
}

const weightOf = ({ entry }: Route<unknown>): number => entry.weight ?? 1;

/** Weighted rendezvous hashing: every process picks the same member, and losing one moves only its own keys. */
function distance(route: Route<unknown>, affinity: string): number {
  const draw = (Number.parseInt(digest(affinity, route.id).slice(0, 12), 16) + 1) / (2 ** 48 + 1);
  return -Math.log(draw) / weightOf(route);
}

/** A pool's members in the order in which this call would try them. */
export function orderPool<Target>(
  members: Route<Target>[],
  input: PoolInput<Target>,
  now: number,
): Route<Target>[] {
  const { affinity } = input;
  const ranked = members.map((route) => {
    const { spentUntil, load } = input.statsOf(route);
    const ranks = [
      // Any other member would spend the operator's key on a tenant's call.
      input.sendsCredentials(route) ? 0 : 1,
      now < spentUntil ? spentUntil : 0,
      input.wroteLastTurn(route) ? 0 : 1,
      affinity === undefined ? load : distance(route, affinity),
    ];
    return { route, ranks };
  });
  const compare = (a: number[], b: number[]): number =>
    a.reduce((order, rank, at) => order || rank - (b[at] as number), 0);
  return ranked.sort((a, b) => compare(a.ranks, b.ranks)).map(({ route }) => route);
}

/** Counts a call against the member that takes it. */
export function addLoad<Target>(
  route: Route<Target>,
  routes: readonly Route<Target>[],
  input: PoolInput<Target>,
): void {
  const members = routes.filter(({ entry }) => entry.pool === route.entry.pool);
  const most = Math.max(...members.map((member) => input.statsOf(member).load));
  const least = most - MOST_BEHIND / Math.min(...members.map(weightOf));
  const stats = input.statsOf(route);
  stats.load = Math.max(stats.load, least) + 1 / weightOf(route);
}
