import type { Client } from '../../../src/internal.ts';
import { identityOf } from '../identity.ts';
import { asConfigurable, usesResponsesApi } from '../internals.ts';
import type { Member, Options } from '../types.ts';

const RESPONSES: Client = { wire: 'responses' };
const ANTHROPIC: Client = { wire: 'anthropic' };
const BY_PROVIDER: ReadonlyMap<string, Client> = new Map([
  ['anthropic', ANTHROPIC],
  ['google', { wire: 'gemini' }],
  ['google-vertex', { wire: 'gemini' }],
  ['deepseek', { wire: 'chat', vendor: 'deepseek' }],
  ['mistral', { wire: 'chat', vendor: 'mistral' }],
]);
const CHAT: Client = { wire: 'chat' };

const UNNAMED: Client = { wire: 'chat', unnamed: true };

const known = new WeakMap<Member, Client>();

function clientAsBound({ model, bound }: Member): Client {
  const identity = model && identityOf(model);
  if (!model || !identity?.model) return UNNAMED;
  const configurable = asConfigurable(model);
  const built = configurable?.built ?? model;
  const usesResponses =
    usesResponsesApi(built, bound) ??
    asConfigurable(built)?.defaults.useResponsesApi ??
    built.lc_id.at(-1)?.endsWith('Responses');
  if (usesResponses) return RESPONSES;
  if (identity.provider === 'google-vertex' && identity.model.startsWith('claude')) return ANTHROPIC;
  return BY_PROVIDER.get(identity.provider) ?? CHAT;
}

/** `ChatOpenAI` picks its API for each call, from its tools and options. */
export function clientOf(member: Member, options: Options): Client {
  let client = known.get(member);
  if (!client) {
    client = clientAsBound(member);
    known.set(member, client);
  }
  return client === CHAT && member.model && usesResponsesApi(member.model, options) ? RESPONSES : client;
}
