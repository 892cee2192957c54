import { hashScope } from '../../integrations/redis/format.ts';
import { type FailedEntry, Inspector } from '../../integrations/redis/inspect.ts';
import { isDrain } from '../../src/health/drain.ts';
import { boundedScope } from '../../src/memory/route-memory.ts';
import { EXIT } from '../failure.ts';
import { counted, type Report } from '../output.ts';
import { type RedisOptions, withRedis } from './connect.ts';
import { rowsOf, tableOf } from './rows.ts';

export { drain } from './drain.ts';

interface FleetOptions extends RedisOptions {
  prefix: string;
  scope?: string;
  route?: string;
}

/** `provider/model` also stands for each `provider/model#id`. */
const isOnRoute = ({ failure }: FailedEntry, { route }: FleetOptions): boolean =>
  route === undefined || failure.route === route || failure.route.startsWith(`${route}#`);

/** `status` knows tenants only by hash, so one of those may be pasted back. */
function scopeFilter({ scope }: FleetOptions): (entry: FailedEntry) => boolean {
  const scopes = scope === undefined ? undefined : [hashScope(boundedScope(scope)), scope];
  return (entry) => scopes?.includes(entry.scope) ?? true;
}

const nothingIn = ({ prefix, scope, route }: FleetOptions): string =>
  `Nothing ${(scope ?? route) === undefined ? '' : 'that matches '}is benched under the prefix ${prefix}.`;

export async function status(options: FleetOptions): Promise<Report> {
  const { prefix, scope } = options;
  const entries = await withRedis(options, (client) => new Inspector(client, prefix).failures());
  const isInScope = scopeFilter(options);
  // A drain holds for every tenant.
  const chosen = entries.filter((entry) => isOnRoute(entry, options) && (isDrain(entry) || isInScope(entry)));
  const routes = rowsOf(chosen, scope);
  return {
    exitCode: EXIT.ok,
    data: { prefix, routes },
    blocks: [routes.length > 0 ? tableOf(routes) : nothingIn(options)],
  };
}

export async function reset(options: FleetOptions): Promise<Report> {
  const { prefix, scope } = options;
  const isInScope = scopeFilter(options);
  const entries = await withRedis(options, async (client) => {
    const inspector = new Inspector(client, prefix);
    const chosen = (await inspector.failures()).filter(
      (entry) => isOnRoute(entry, options) && isInScope(entry),
    );
    await inspector.clear(chosen);
    return chosen;
  });
  const cleared = rowsOf(entries, scope);
  const summary = `Cleared ${counted(cleared.length, 'route')} under the prefix ${prefix}.`;
  return {
    exitCode: EXIT.ok,
    data: { prefix, cleared },
    blocks: [cleared.length > 0 ? summary : nothingIn(options)],
  };
}
