import { allRoutes, type Chain, type Route } from '../../src/internal.ts';
import { needsBodyCredentials, withoutBodyCredentials } from '../openai/body-credentials.ts';
import type { CommonParams, Member, ProviderOptions } from './types.ts';

// Provider options and the settings of provider tools go into the request's body. Each was written for the
// first route that reads it.

type Target = Member<unknown>;
type Reads = (member: Target) => boolean;

/** The key that every model of the openai-compatible package reads. */
const COMPATIBLE_KEY = /^openai-?compatible$/i;

const readsKey =
  (key: string): Reads =>
  ({ optionKeys, client, isOpenAi }) =>
    optionKeys.includes(key) || (COMPATIBLE_KEY.test(key) && client.wire === 'chat' && !isOpenAi);

/** Whether the route would send a piece of the request that was written for another endpoint. */
function sendsForeign(reads: Reads, route: Route<Target>, chain: Chain<Target>): boolean {
  const sends = ({ target }: Route<Target>): boolean => target.relaysPrompt || reads(target);
  const routes = allRoutes(chain.binder, chain.spec());
  const owner = sends(route) ? routes.find(sends) : undefined;
  if (!owner || owner.target === route.target) return false;
  return owner.endpoint === undefined || owner.endpoint !== route.endpoint;
}

/** Whether the route could not do as asked without a credential for another endpoint, as for an MCP server. */
export function needsForeignCredential(
  params: CommonParams,
  route: Route<Target>,
  chain: Chain<Target>,
): boolean {
  return (
    Object.entries(params.providerOptions ?? {}).some(
      ([key, options]) => needsBodyCredentials(options ?? {}) && sendsForeign(readsKey(key), route, chain),
    ) ||
    (params.tools ?? []).some(
      (tool) =>
        tool.type === 'provider' &&
        needsBodyCredentials({ tools: [tool.args] }) &&
        sendsForeign((member) => member.takesTool(tool.id), route, chain),
    )
  );
}

export const withoutForeignCredentials = (
  providerOptions: ProviderOptions,
  route: Route<Target>,
  chain: Chain<Target>,
): ProviderOptions =>
  Object.fromEntries(
    Object.entries(providerOptions).map(([key, options]) => [
      key,
      options && sendsForeign(readsKey(key), route, chain)
        ? (withoutBodyCredentials(options) as typeof options)
        : options,
    ]),
  );
