import { routeRequestOf, showableVariable } from '../../src/chains/route-request.ts';
import { routeName } from '../../src/config/entries.ts';
import type { Entry } from '../../src/config/types.ts';
import { type AttemptRecord, attemptsOf } from '../../src/index.ts';
import { buildRouteList, createRoute, inlineChain, inlineFallbacks, walkCall } from '../../src/internal.ts';
import { detailOf } from './detail.ts';
import { type Endpoint, endpointOf, PING } from './ping.ts';

export interface Verdict {
  route: string;
  /** Tell apart routes of one name. */
  host?: string | undefined;
  keyEnv?: string | undefined;
  result: 'ok' | 'dead' | 'skipped';
  code?: string | undefined;
  status?: number | undefined;
  latencyMs?: number | undefined;
  detail?: string | undefined;
}

type Outcome = Omit<Verdict, 'route' | 'host' | 'keyEnv'>;

function outcomeOf(attempts: readonly AttemptRecord[]): Outcome {
  const { code, status, durationMs } = attempts.at(-1) ?? {};
  return { result: code ? 'dead' : 'ok', code, status, latencyMs: durationMs };
}

/** A chain of one: nothing to fall back to, but the repairs and failure codes of a real request. */
async function ping({ provider, model }: Entry, endpoint: Endpoint, timeoutMs: number): Promise<Outcome> {
  const fallbacks = inlineFallbacks({ firstOutputTimeoutMs: Math.ceil(timeoutMs), logger: {} });
  const routeList = (entries: readonly Entry[]) =>
    buildRouteList(entries, (entry) => createRoute(entry, endpoint, {}));
  return walkCall(inlineChain(fallbacks, { routeList }, [{ provider, model }]), PING).then(
    ({ attempts }) => outcomeOf(attempts),
    (error) => ({ ...outcomeOf(attemptsOf(error)), result: 'dead', detail: detailOf(error, endpoint) }),
  );
}

function tryRoute(entry: Entry, timeoutMs: number): Outcome | Promise<Outcome> {
  const { provider, baseUrl, keyEnv, apiKey, options } = entry;
  if (baseUrl === undefined)
    return { result: 'skipped', detail: `"providers" has no entry for ${provider}.` };
  if (keyEnv !== undefined && !(apiKey ?? process.env[keyEnv]?.trim())) {
    return {
      result: 'dead',
      code: 'AUTH',
      detail: `${showableVariable(keyEnv) ?? 'The variable in its keyEnv'} is not set in the environment.`,
    };
  }
  return ping(entry, endpointOf(baseUrl, routeRequestOf(entry).apiKey, options?.headers), timeoutMs);
}

export async function verdictOn(entry: Entry, timeoutMs: number): Promise<Verdict> {
  const { baseUrl = '', keyEnv } = entry;
  return {
    route: routeName(entry),
    host: URL.parse(baseUrl)?.host,
    keyEnv: showableVariable(keyEnv),
    ...(await tryRoute(entry, timeoutMs)),
  };
}
