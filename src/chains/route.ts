import { routeLabel, routeName } from '../config/entries.ts';
import type { Entry } from '../config/types.ts';
import { digest } from '../digest.ts';
import { drainKeyOf } from '../health/drain.ts';

/** What an adapter can read off one of its host's models. */
export interface ModelFacts {
  /** The base URL that requests go to. */
  endpoint?: string | undefined;
  /** The bare key, without a scheme such as `Bearer`. Only its hash is kept. */
  key?: string | undefined;
  /** The base URL, where `endpoint` is left out or differs so that an earlier route id still holds. */
  url?: string | undefined;
  /** What else tells this route from others at its endpoint, such as a region, project or deployment. */
  deployment?: string | undefined;
  contextWindow?: number | undefined;
  maxOutputTokens?: number | undefined;
}

/** An entry bound to a host's model. */
export interface Route<Target> {
  /** The key of the route's health: the same in every process and on every host. */
  readonly id: string;
  /** `provider/model`, and `#id` if it has one. */
  readonly name: string;
  /** Set for a model object whose key cannot be read. Another with the same `id` may have another key. */
  readonly instanceId: string | undefined;
  /** The route is drained under either of its names. */
  readonly drainKeys: readonly string[];
  /** The URL's scheme, host and port, where they are known. */
  readonly site: string | undefined;
  /** Host and path, without the API version, where they are known. */
  readonly endpoint: string | undefined;
  /** A hash of the endpoint and account. */
  readonly origin: string;
  readonly entry: Entry;
  readonly target: Target;
  readonly contextWindow: number | undefined;
  readonly maxOutputTokens: number | undefined;
}

/** Hosts disagree on whether a base URL includes the API version, and a query may hold a secret. */
export function canonicalEndpoint(endpoint: string): string {
  if (!URL.canParse(endpoint)) return endpoint;
  const { host, pathname } = new URL(endpoint);
  const segments = pathname.toLowerCase().split('/').filter(Boolean);
  if (/^v\d[a-z\d]*$/.test(segments.at(-1) ?? '')) segments.pop();
  return [host, ...segments].join('/');
}

const instanceNumbers = new WeakMap<object, number>();
let instancesSeen = 0;

function numberOf(instance: object): number {
  if (!instanceNumbers.has(instance)) instanceNumbers.set(instance, ++instancesSeen);
  return instanceNumbers.get(instance) as number;
}

/** Every URL without a network origin has the origin `null`, and those are not the same one. */
function siteOf(url: string | undefined): string | undefined {
  const origin = url !== undefined && URL.canParse(url) ? new URL(url).origin : undefined;
  return origin === 'null' ? undefined : origin;
}

export function createRoute<Target>(entry: Entry, target: Target, facts: ModelFacts): Route<Target> {
  const name = routeLabel(entry);
  const url = facts.endpoint ?? entry.baseUrl;
  const endpoint = url === undefined ? undefined : canonicalEndpoint(url);
  const account = facts.key ?? entry.keyEnv ?? entry.apiKey ?? entry.id;
  const origin = digest(endpoint ?? entry.provider, account, ...(facts.deployment ? [facts.deployment] : []));
  const id = `${routeName(entry)}@${origin}${entry.id === undefined ? '' : `#${entry.id}`}`;
  return {
    id,
    name,
    instanceId: entry.instance && account === undefined ? `${id}/${numberOf(entry.instance)}` : undefined,
    drainKeys: [...new Set([name, routeName(entry)])].map(drainKeyOf),
    site: siteOf(facts.url ?? url),
    endpoint,
    origin,
    entry,
    target,
    contextWindow: entry.contextWindow ?? facts.contextWindow,
    maxOutputTokens: entry.maxOutputTokens ?? facts.maxOutputTokens,
  };
}
