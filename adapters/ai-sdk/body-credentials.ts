import { allRoutes, type Chain, type Route } from '../../src/internal.ts';
import { isSecretName, needsBodyCredentials, withoutBodyCredentials } from '../body-credentials.ts';
import type { CommonParams, Member, ProviderOptions } from './types.ts';

// Provider options and the settings of provider tools go into the request's body. Each belongs to the
// first route that reads it, and its credentials go only to that route's origin.

type Target = Member<unknown>;
type Options = ProviderOptions[string];
type Reads = (member: Target) => boolean;

/** The key that every model of the openai-compatible package reads. */
const COMPATIBLE_KEY = /^openai-?compatible$/i;
/** The keys that a vendor's package reads under any provider name. */
const VENDOR_KEYS: readonly string[] = ['anthropic', 'google', 'openai'];

const readsKey =
  (key: string): Reads =>
  ({ optionKeys, takesAnyField, isUnknown }) =>
    optionKeys.includes(key) ||
    (takesAnyField && COMPATIBLE_KEY.test(key)) ||
    (isUnknown && VENDOR_KEYS.includes(key));

/** Anthropic's MCP servers are options here, but they hold credentials as tools do, in their URLs too. */
const needsCredentials = (options: Options): boolean =>
  needsBodyCredentials(options) || needsBodyCredentials({ tools: options.mcpServers });

/** The member that an option or tool belongs to, if this route would send it to another origin than that member's. */
function foreignOwner(reads: Reads, route: Route<Target>, chain: Chain<Target>): Target | undefined {
  const sends = ({ target }: Route<Target>): boolean => target.relaysPrompt || reads(target);
  const owner = sends(route) ? allRoutes(chain.binder, chain.spec()).find(sends) : undefined;
  if (!owner || owner.target === route.target) return undefined;
  return owner.site === undefined || owner.site !== route.site ? owner.target : undefined;
}

/** Whether the request needs a credential, such as an MCP server's, that this route may not be sent. */
export function needsForeignCredential(
  params: CommonParams,
  route: Route<Target>,
  chain: Chain<Target>,
): boolean {
  return (
    Object.entries(params.providerOptions ?? {}).some(
      ([key, options]) => needsCredentials(options ?? {}) && foreignOwner(readsKey(key), route, chain),
    ) ||
    (params.tools ?? []).some(
      (tool) =>
        tool.type === 'provider' &&
        needsBodyCredentials({ tools: [tool.args] }) &&
        foreignOwner((member) => member.isUnknown || member.takesTool(tool.id), route, chain),
    )
  );
}

/**
 * A package that takes any field may be given a secret under any name, so its values are judged too. In other
 * packages' options, a value that looks like a key is an id or a flag, such as a guardrail's.
 */
function withoutCredentials(options: Options, owner: Target): Options {
  if (owner.takesAnyField) return withoutBodyCredentials(options) as Options;
  const kept = Object.entries(options).filter(
    ([name, value]) => typeof value === 'boolean' || !isSecretName(name),
  );
  return Object.fromEntries(kept);
}

export const withoutForeignCredentials = (
  providerOptions: ProviderOptions,
  route: Route<Target>,
  chain: Chain<Target>,
): ProviderOptions =>
  Object.fromEntries(
    Object.entries(providerOptions).map(([key, options]) => {
      const owner = options && foreignOwner(readsKey(key), route, chain);
      return [key, owner ? withoutCredentials(options, owner) : options];
    }),
  );
