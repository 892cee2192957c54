import { digest } from '../digest.ts';
import { ConfigError } from './problems.ts';
import type { Entry } from './types.ts';

export const NESTED_POOL = 'a pool cannot hold another pool';
export const STRAY_WEIGHT = 'only a member of a pool has a weight';

let inlinePools = 0;

/** Why these entries cannot be a pool, if they cannot. */
export function poolFault(members: readonly Entry[]): string | undefined {
  if (members.length === 0) return 'a pool needs at least one member';
  return members.some((member) => member.pool !== undefined) ? NESTED_POOL : undefined;
}

/** A pool in a file has the same name in every process. Model objects cannot be compared, so their pools are counted. */
function poolName(members: readonly Entry[]): string {
  if (members.some((member) => member.instance)) return `inline-${++inlinePools}`;
  const routes = members.map((m) => [m.provider, m.model, m.id, m.baseUrl, m.keyEnv, m.apiKey]);
  return digest(JSON.stringify(routes));
}

/** Marks entries as the members of one pool. They stay neighbours in a chain's flat list. */
export function poolOf(members: readonly Entry[]): Entry[] {
  const fault = poolFault(members);
  if (fault) throw new ConfigError([{ path: ['pool'], message: fault }]);
  const pool = poolName(members);
  return members.map((member) => ({ ...member, pool }));
}

/** For an inline chain, once its pools are marked. */
export function refuseStrayWeights(entries: readonly Entry[]): void {
  if (entries.some((entry) => entry.weight !== undefined && entry.pool === undefined))
    throw new ConfigError([{ path: ['weight'], message: STRAY_WEIGHT }]);
}

/** The items of a list as they were written: each pool's members together, and every other entry alone. */
export function groupedByPool<T extends Pick<Entry, 'pool'>>(entries: readonly T[]): T[][] {
  const groups: T[][] = [];
  for (const entry of entries) {
    const last = groups.at(-1);
    if (entry.pool !== undefined && entry.pool === last?.[0]?.pool) last.push(entry);
    else groups.push([entry]);
  }
  return groups;
}
