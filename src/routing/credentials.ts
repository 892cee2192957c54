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

/** The routes that a chain's caller wrote its call for. A time slot or a pin may put others in force. */
export function declaredRoutes<Target>(chain: Chain<Target>): readonly Route<Target>[] {
  const root = chain.root ?? chain;
  return root.binder.routeList(root.spec().entries).routes;
}

const isPlain = ({ entry }: Route<unknown>): boolean =>
  (entry.baseUrl ?? entry.keyEnv ?? entry.apiKey ?? entry.instance) === undefined;

/** Returns the test for the routes that may be sent a call's credentials. */
export function credentialOwner<Target>(
  chain: Chain<Target>,
  routes: readonly Route<Target>[],
  credentials: Credentials,
): (route: Route<Target>) => boolean {
  if (chain.inline) return (route) => route === routes[0];
  const { options, config } = chain.fallbacks;
  const provider = credentials.provider ?? options.credentialProvider;
  const isTheirs = ({ entry }: { entry: Entry }): boolean => entry.provider === provider;
  const declared = declaredRoutes(chain);
  const wrapped = chain.root?.inline ? routes.find(({ id }) => id === declared[0]?.id) : undefined;
  if (wrapped) return (route) => route === wrapped;
  // A misspelt provider would match no route, and every tenant's call would spend the operator's key.
  if (
    !routes.some(isTheirs) &&
    !declaredLists(config).some((list) => list.some((entry) => isTheirs({ entry })))
  ) {
    const advice =
      provider === undefined
        ? 'Name their provider in "credentialProvider".'
        : '"credentialProvider" names a provider that no chain uses.';
    throw ambiguous(chain, credentials, advice);
  }
  const [first, ...others] = declared.filter(isTheirs);
  if (!first || isPlain(first) || chain.root?.inline) return (route) => isTheirs(route) && isPlain(route);
  // Its first entry has an endpoint or key of its own. If that is its only account, the credentials are for it.
  const isSameAccount = ({ origin }: Route<Target>): boolean => origin === first.origin;
  if (others.every(isSameAccount)) return (route) => isTheirs(route) && isSameAccount(route);
  throw ambiguous(
    chain,
    credentials,
    `It has ${provider} on several endpoints or keys; give one a provider name of its own.`,
  );
}

/** An entry's request options, without the headers that a call's own credentials replace. */
export function withoutReplacedKeys<Options>(options: Options, credentials: Credentials): Options {
  const { headers, options: nested } = Object(options);
  if (!headers && !nested) return options;
  const replaced = new Set(credentials.names.map((name) => name.toLowerCase()));
  const pairs: [string, unknown][] =
    headers && Symbol.iterator in Object(headers) ? [...headers] : Object.entries(headers ?? {});
  return {
    ...options,
    ...(headers && {
      headers: Object.fromEntries(pairs.filter(([name]) => !replaced.has(name.toLowerCase()))),
    }),
    ...(nested && { options: withoutReplacedKeys(nested, credentials) }),
  };
}

function ambiguous(chain: Chain<unknown>, { names }: Credentials, advice: string): FallchainError {
  return new FallchainError(
    'AMBIGUOUS_CREDENTIALS',
    `This call carries its own credentials (${names.join(', ')}), but the chain ` +
      `${chain.spec().id} cannot tell whose they are. ${advice}`,
  );
}
