import type { Client } from '../../../src/internal.ts';
import { identityOf } from '../identity.ts';
import { asConfigurable, builtBy } from '../structure.ts';
import type { Member, Options } from '../types.ts';

interface OpenAiModel {
  _useResponsesApi?(options: Options): boolean;
  _defaultConfig?: { useResponsesApi?: boolean };
  lc_id: string[];
}

const RESPONSES: Client = { wire: 'responses' };
const BY_PROVIDER: ReadonlyMap<string, Client> = new Map([
  ['anthropic', { wire: 'anthropic' }],
  ['google', { wire: 'gemini' }],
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
  const built = ((configurable && builtBy(configurable)) ?? model) as unknown as OpenAiModel;
  const usesResponses =
    built._useResponsesApi?.(bound) ??
    built._defaultConfig?.useResponsesApi ??
    built.lc_id.at(-1)?.endsWith('Responses');
  return usesResponses ? RESPONSES : (BY_PROVIDER.get(identity.provider) ?? CHAT);
}

/** `ChatOpenAI` picks its API for each call, from its tools and options. */
export function clientOf(member: Member, options: Options): Client {
  let client = known.get(member);
  if (!client) {
    client = clientAsBound(member);
    known.set(member, client);
  }
  const model = member.model as unknown as OpenAiModel | undefined;
  return client === CHAT && model?._useResponsesApi?.(options) ? RESPONSES : client;
}
