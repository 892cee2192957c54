import { hashScope } from '../../integrations/redis/format.ts';
import { type FailedEntry, Inspector } from '../../integrations/redis/inspect.ts';
import { boundedScope } from '../../src/memory/route-memory.ts';
import { EXIT } from '../failure.ts';
import { type Block, counted, type Report, styled } from '../output.ts';
import { type RedisOptions, withRedis } from './connect.ts';

interface FleetOptions extends RedisOptions {
  prefix: string;
  scope?: string;
  route?: string;
}

interface Bench {
  route: string;
  routeId: string;
  scope: string;
  /** `due` once the bench has run out, until a success clears it. */
  state: 'benched' | 'due';
  code: string;
  strikes: number;
  until: string;
  remainingMs: number;
}

async function chosenBy({ scope, route }: FleetOptions, inspector: Inspector): Promise<FailedEntry[]> {
  // `status` knows tenants only by hash, so one of those may be pasted back.
  const scopes = scope === undefined ? undefined : [hashScope(boundedScope(scope)), scope];
  return (await inspector.failures()).filter(
    (entry) =>
      (scopes?.includes(entry.scope) ?? true) && (route ?? entry.failure.route) === entry.failure.route,
  );
}

/** Leaves out single blips, which bench nothing. The longest bench comes first. */
function benchesOf(entries: readonly FailedEntry[], { scope: tenant }: FleetOptions): Bench[] {
  const now = Date.now();
  return entries
    .filter(({ failure }) => failure.until > 0)
    .sort((a, b) => b.failure.until - a.failure.until)
    .map(({ scope, routeId, failure: { route, code, strikes, until } }) => ({
      route,
      routeId,
      scope: tenant ?? scope,
      state: until > now ? 'benched' : 'due',
      code,
      strikes,
      until: new Date(until).toISOString(),
      remainingMs: Math.max(until - now, 0),
    }));
}

function durationOf(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7_200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3_600)} h`;
}

const tableOf = (benches: readonly Bench[]): Block => ({
  head: ['Route', 'Scope', 'Code', 'Strikes', 'State'],
  rows: benches.map(({ route, scope, code, strikes, state, remainingMs }) => [
    route,
    scope,
    code,
    `${strikes}`,
    state === 'due'
      ? styled('yellow', 'due to be tried')
      : styled('red', `benched for ${durationOf(remainingMs)}`),
  ]),
});

const nothingIn = ({ prefix, scope, route }: FleetOptions): string =>
  `Nothing ${(scope ?? route) === undefined ? '' : 'that matches '}is benched under the prefix ${prefix}.`;

export async function status(options: FleetOptions): Promise<Report> {
  const { prefix } = options;
  const entries = await withRedis(options, (client) => chosenBy(options, new Inspector(client, prefix)));
  const routes = benchesOf(entries, options);
  return {
    exitCode: EXIT.ok,
    data: { prefix, routes },
    blocks: [routes.length > 0 ? tableOf(routes) : nothingIn(options)],
  };
}

export async function reset(options: FleetOptions): Promise<Report> {
  const { prefix } = options;
  const entries = await withRedis(options, async (client) => {
    const inspector = new Inspector(client, prefix);
    const chosen = await chosenBy(options, inspector);
    await inspector.clear(chosen);
    return chosen;
  });
  const cleared = benchesOf(entries, options);
  const summary = `Cleared ${counted(cleared.length, 'route')} under the prefix ${prefix}.`;
  return {
    exitCode: EXIT.ok,
    data: { prefix, cleared },
    blocks: [cleared.length > 0 ? summary : nothingIn(options)],
  };
}
