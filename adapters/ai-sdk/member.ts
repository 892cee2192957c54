import { wrapLanguageModel } from 'ai';
import { type Entry, FallchainError, type RouteSettings } from '../../src/index.ts';
import type { Adopt, ModelFacts } from '../../src/internal.ts';
import type { ChainMember, MemberReader } from '../members.ts';
import { packageFactsOf } from './history/package.ts';
import type { AnyModel, Member, Params } from './types.ts';

/** A model, alone or with settings for its route. */
export type MemberInput = ChainMember<
  AnyModel,
  Omit<RouteSettings, 'options'> & { options?: Partial<Omit<Params, 'prompt' | 'abortSignal'>> }
>;

/** The private `config` of the official provider packages' models. */
interface ProviderConfig {
  baseURL?: unknown;
  url?: (request: { path: string; modelId: string }) => string;
  headers?: unknown;
}

const KEY_HEADERS = ['authorization', 'x-api-key', 'x-goog-api-key', 'api-key'];

function readKey({ headers }: ProviderConfig): string | undefined {
  const resolved: unknown = typeof headers === 'function' ? headers() : headers;
  if (resolved instanceof Promise) {
    // An async key is a short-lived token, which would give the route a new id each time.
    resolved.catch(() => {});
    return undefined;
  }
  const found = Object.entries(resolved ?? {}).find(
    ([name, value]) => value && KEY_HEADERS.includes(name.toLowerCase()),
  );
  return found && String(found[1]).replace(/^Bearer /i, '');
}

/** Provider packages throw here when a setting is missing; the call itself will say so. */
function unlessItThrows<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function factsOf(model: AnyModel): ModelFacts {
  const { config } = model as { config?: ProviderConfig };
  if (!config) return {};
  const { baseURL } = config;
  return {
    endpoint:
      typeof baseURL === 'string'
        ? baseURL
        : unlessItThrows(() => config.url?.({ path: '', modelId: model.modelId })),
    key: unlessItThrows(() => readKey(config)),
  };
}

const isModel = (value: unknown): value is AnyModel =>
  typeof value === 'object' && value !== null && 'doGenerate' in value && 'doStream' in value;

export function assertModel(value: unknown): asserts value is AnyModel {
  if (isModel(value)) return;
  const found =
    typeof value === 'string' ? `the string "${value}"; for a gateway id, use gateway(id)` : typeof value;
  throw new FallchainError('INVALID_CONFIG', `Expected an AI SDK language model but found ${found}.`);
}

/** `openai.chat` is `openai`. */
const providerNameOf = (model: AnyModel): string => model.provider.replace(/\..*/s, '').trim();

export const adoptModel: Adopt<AnyModel, Member> = (model) => {
  assertModel(model);
  const facts = factsOf(model);
  const name = providerNameOf(model);
  const camelName = name.replace(/[_-]([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const isOpenAi =
    /^_?OpenAI(Chat|Responses)/.test(model.constructor?.name) ||
    (/^(openai|azure)\./.test(model.provider) && !/Compatible/.test(model.constructor?.name));
  const target = {
    // Wrapping in nothing upgrades a model of an older specification version.
    model: wrapLanguageModel({ model, middleware: [] }),
    optionKeys: [...new Set([isOpenAi ? 'openai' : name, name, camelName])],
    isOpenAi,
    sendsFinish: facts.endpoint !== undefined || model.provider.endsWith('.messages'),
    ...packageFactsOf(model, name, isOpenAi),
  };
  return { target, facts };
};

export function entryOf(input: unknown, settings?: RouteSettings): Entry {
  assertModel(input);
  return { ...settings, provider: providerNameOf(input), model: input.modelId, instance: input };
}

export const MEMBER_READER: MemberReader = { isModel, entryOf };
