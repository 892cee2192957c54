import { allRoutes, type Chain, isCredentialHeader, type Route } from '../../src/internal.ts';
import type { CommonParams, Member } from './types.ts';

// Provider options and the settings of provider tools go into the request's body.

type Target = Member<unknown>;

const DEEPEST_FIELD = 8;
/** The key that every model of the openai-compatible package reads. */
const COMPATIBLE_KEY = /^openai-?compatible$/i;
/** Anything in these may be a secret, whatever its name. */
const SECRET_GROUP =
  /headers$|^byok$|^credentials?$|^auth(?:entication)?$|connection_string|^key$|passphrase/i;

function holdsCredential(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null || depth > DEEPEST_FIELD) return false;
  return Object.entries(value).some(([written, field]) => {
    const name = written.replace(/(?<=[a-z])[A-Z]/g, '_$&');
    if (!field || name === 'properties') return false;
    if (typeof field === 'string') return isCredentialHeader(name) || SECRET_GROUP.test(name);
    return (SECRET_GROUP.test(name) && Object.keys(field).length > 0) || holdsCredential(field, depth + 1);
  });
}

const readsKey = (key: string) => (member: Target) =>
  member.optionKeys.includes(key) ||
  (COMPATIBLE_KEY.test(key) && member.client.wire === 'chat' && !member.isOpenAi);

/**
 * Whether this route would send a credential that was written for another endpoint. A piece of the request was
 * written for the first route that reads it.
 */
export function sendsForeignCredential(
  params: CommonParams,
  route: Route<Target>,
  chain: Chain<Target>,
): boolean {
  const isForeign = (piece: unknown, reads: (member: Target) => boolean): boolean => {
    if (!(route.target.relaysPrompt || reads(route.target)) || !holdsCredential(piece)) return false;
    const owner = allRoutes(chain.binder, chain.spec()).find(
      ({ target }) => target.relaysPrompt || reads(target),
    );
    if (!owner || owner.target === route.target) return false;
    return owner.endpoint === undefined || owner.endpoint !== route.endpoint;
  };
  return (
    Object.entries(params.providerOptions ?? {}).some(([key, options]) =>
      isForeign(options, readsKey(key)),
    ) ||
    (params.tools ?? []).some(
      (tool) => tool.type === 'provider' && isForeign(tool.args, (member) => member.takesTool(tool.id)),
    )
  );
}
