import { routeLabel } from '../../src/config/entries.ts';
import { describePolicyValue } from '../../src/config/policy.ts';
import { groupedByPool } from '../../src/config/pools.ts';
import type { Entry, Policy } from '../../src/config/types.ts';
import { type Line, styled } from '../output.ts';

/** What may be shown of an entry. Its key, whole URL and options may be secret. */
interface ShownRoute extends Pick<Entry, 'fromWildcard' | 'pool' | 'weight'> {
  route: string;
  host?: string;
}

export function describeRoute(entry: Entry): ShownRoute {
  const { baseUrl = '', fromWildcard, pool, weight = 1 } = entry;
  return {
    route: routeLabel(entry),
    host: URL.parse(baseUrl)?.host,
    fromWildcard,
    ...(pool && { pool, weight }),
  };
}

function routeLine(prefix: string, { route, host, fromWildcard }: ShownRoute, share = ''): Line {
  return [
    `${prefix}${route}`,
    styled('dim', `${share}${host ? `  at ${host}` : ''}${fromWildcard ? '  from a wildcard' : ''}`),
  ];
}

/** One number for each entry. A pool is one entry, with its members below it. */
export function routeLines(routes: readonly ShownRoute[]): Line[] {
  return groupedByPool(routes).flatMap((members, index): Line[] => {
    const number = `  ${index + 1}. `;
    if (members[0]?.pool === undefined) return members.map((route) => routeLine(number, route));
    const total = members.reduce((sum, { weight = 1 }) => sum + weight, 0);
    const share = ({ weight = 1 }: ShownRoute): string =>
      `  weight ${weight} (${Math.round((100 * weight) / total)}%)`;
    return [
      `${number}a pool, which shares the load:`,
      ...members.map((member) => routeLine('       ', member, share(member))),
    ];
  });
}

export function policyLines(policy: Partial<Policy> = {}): Line[] {
  const keys = Object.entries(policy).map(([key, value]) => `${key}: ${describePolicyValue(key, value)}`);
  return keys.length > 0 ? [`The chain's own policy: ${keys.join(', ')}.`] : [];
}
