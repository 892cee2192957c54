import type { Chain } from '../chains/chain.ts';
import type { Route } from '../chains/route.ts';
import { declaredLists } from '../config/lists.ts';
import type { Entry } from '../config/types.ts';
import { digest } from '../digest.ts';
import { FallchainError } from '../errors.ts';

/** The names under which providers and gateways take a key, or choose the account that pays. */
const KEY_NAME =
  /^(?:authorization|key|access_token|openai-(?:organization|project)|x-goog-user-project|x-amz-security-token|cf-aig-authorization)$|(?:api|virtual|subscription|functions)[-_]?key$/i;
/** These services watch calls, and their keys do not stand in for a route's. */
const OBSERVER =
  /helicone|lang(?:smith|fuse|chain|watch)|honeycomb|datadog|^(?:x-)?dd-|new-?relic|sentry|traceloop|braintrust|posthog|arize|opik|otel|otlp|grafana|splunk|axiom|logfire/i;

/** Credential headers that came with one call. */
export interface Credentials {
  /** The header names, for messages. */
  readonly names: readonly string[];
  readonly fingerprint: string;
  /** The provider that this call says they belong to. */
  readonly provider?: string | undefined;
}

type HeaderRecord = Readonly<Record<string, unknown>>;

/** Whether a header or query parameter stands in for a route's key. Other secrets are kept to their origin. */
export const isCredential = (name: string): boolean => KEY_NAME.test(name) && !OBSERVER.test(name);

export function findCredentials(
  headers: HeaderRecord | undefined,
  provider?: string,
): Credentials | undefined {
  if (!headers) return undefined;
  const names = Object.keys(headers).filter((name) => headers[name] != null && isCredential(name));
  if (names.length === 0) return undefined;
  return { names, fingerprint: digest(...names.map((name) => String(headers[name]))), provider };
}

/** Returns the test for the routes that may be sent a call's credentials. */
export function credentialOwner<Target>(
  chain: Chain<Target>,
  routes: readonly Route<Target>[],
  credentials: Credentials,
): (route: Route<Target>) => boolean {
  if (chain.inline) return (route) => route === routes[0];
  const { options, config } = chain.fallbacks;
  const provider = credentials.provider ?? options.credentialProvider;
  const isTheirs = (entry: Entry): boolean => entry.provider === provider;
  // A misspelt provider would match no route, and every tenant's call would spend the operator's key.
  if (
    !routes.some(({ entry }) => isTheirs(entry)) &&
    !declaredLists(config).some((list) => list.some(isTheirs))
  ) {
    const advice =
      provider === undefined
        ? 'Name their provider in "credentialProvider".'
        : '"credentialProvider" names a provider that no chain uses.';
    throw ambiguous(chain, credentials, advice);
  }
  const [first, ...others] = routes.filter(({ entry }) => isTheirs(entry));
  const isPlain = ({ entry }: Route<Target>): boolean =>
    (entry.baseUrl ?? entry.keyEnv ?? entry.apiKey) === undefined;
  if (!first || isPlain(first)) return (route) => isTheirs(route.entry) && isPlain(route);
  // Its first entry has an endpoint or key of its own. If that is its only account, the credentials are for it.
  if (others.every(({ origin }) => origin === first.origin)) return ({ entry }) => isTheirs(entry);
  throw ambiguous(
    chain,
    credentials,
    `It has ${provider} on several endpoints or keys; give one a provider name of its own.`,
  );
}

function ambiguous(chain: Chain<unknown>, { names }: Credentials, advice: string): FallchainError {
  return new FallchainError(
    'AMBIGUOUS_CREDENTIALS',
    `This call carries its own credentials (${names.join(', ')}), but the chain ` +
      `${chain.spec().id} cannot tell whose they are. ${advice}`,
  );
}
