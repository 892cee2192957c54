import { allRoutes, type Chain, type Route } from '../../src/internal.ts';
import { isSecretName, needsBodyCredentials, withoutBodyCredentials } from '../body-credentials.ts';
import type { CommonParams, Member, ProviderOptions } from './types.ts';

// Provider options and the settings of provider tools go into the request's body. Each was written for the
// first route that reads it.

type Target = Member<unknown>;
type Options = ProviderOptions[string];
type Reads = (member: Target) => boolean;

/** The key that every model of the openai-compatible package reads. */
const COMPATIBLE_KEY = /^openai-?compatible$/i;

const readsKey =
  (key: string): Reads =>
  ({ optionKeys, takesAnyField }) =>
    optionKeys.includes(key) || (COMPATIBLE_KEY.test(key) && takesAnyField);

/** The member that a piece of the request was written for, if this route would send it to another origin. */
function foreignOwner(reads: Reads, route: Route<Target>, chain: Chain<Target>): Target | undefined {
  const sends = ({ target }: Route<Target>): boolean => target.relaysPrompt || reads(target);
  const owner = sends(route) ? allRoutes(chain.binder, chain.spec()).find(sends) : undefined;
  if (!owner || owner.target === route.target) return undefined;
  return owner.site === undefined || owner.site !== route.site ? owner.target : undefined;
}

/** Whether the route could not do as asked without a credential for another endpoint, as for an MCP server. */
export function needsForeignCredential(
  params: CommonParams,
  route: Route<Target>,
  chain: Chain<Target>,
): boolean {
  return (
    Object.entries(params.providerOptions ?? {}).some(
      ([key, options]) => needsBodyCredentials(options ?? {}) && foreignOwner(readsKey(key), route, chain),
    ) ||
    (params.tools ?? []).some(
      (tool) =>
        tool.type === 'provider' &&
        needsBodyCredentials({ tools: [tool.args] }) &&
        foreignOwner((member) => member.takesTool(tool.id), route, chain),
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
