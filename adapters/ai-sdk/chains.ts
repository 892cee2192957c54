import { NoSuchModelError, type Tool } from 'ai';
import { type Fallbacks, FallchainError } from '../../src/index.ts';
import {
  Binder,
  bindingError,
  CHAIN_PROVIDER,
  delegate,
  inlineChain,
  type ModelFactory,
  namedChain,
} from '../../src/internal.ts';
import { assertFallbacks } from '../arguments.ts';
import { modelOfParent } from '../subagents.ts';
import { ChainHandle, type ModelChain } from './chain-handle.ts';
import { generate } from './generate.ts';
import { adoptModel, assertModel, entryOf } from './member.ts';
import { stream } from './stream.ts';
import { type Child, type DelegateOptions, type SubagentToolOptions, subagentTool } from './subagent-tool.ts';
import type { AnyModel, Model } from './types.ts';

/** A provider object of the SDK, or a function that builds a model for a route. */
export type ProviderInput = { languageModel(modelId: string): AnyModel } | ModelFactory<AnyModel>;

/** Gives a chain as a model. It is also a provider, for `createProviderRegistry`. */
export interface FallbackChains {
  (chainId: string): Model;
  readonly specificationVersion: 'v4';
  languageModel(chainId: string): Model;
  /** Gives a subagent its model, role and persona. */
  delegate(options: DelegateOptions): Child;
  /** A tool through which an agent hands a task to a subagent. */
  subagentTool(options: SubagentToolOptions): Tool<{ task: string }, string>;
  embeddingModel(modelId: string): never;
  imageModel(modelId: string): never;
}

function factoryOf(name: string, provider: ProviderInput): ModelFactory<AnyModel> {
  if (typeof provider !== 'function' && typeof provider.languageModel !== 'function') {
    const message = `The provider "${name}" must be a provider of the AI SDK, or a function that returns a model.`;
    throw new FallchainError('INVALID_CONFIG', message);
  }
  if (!('languageModel' in provider)) return provider;
  return (model, route) => {
    if (route.apiKey === undefined) return provider.languageModel(model);
    throw bindingError(
      route,
      "a provider object cannot apply an entry's own baseUrl or key. " +
        'Give the provider as a function (model, route) that passes on route.baseUrl and route.apiKey.',
    );
  };
}

function modelOf(chain: ModelChain): Model {
  return {
    specificationVersion: 'v4',
    provider: CHAIN_PROVIDER,
    modelId: chain.spec().id,
    supportedUrls: new ChainHandle(chain),
    doGenerate: (params) => generate(chain, params),
    doStream: (params) => stream(chain, params),
  };
}

/** Binds every chain of `fallbacks` to `providers` now, so that a bad entry fails at start-up. */
export function fallbackChains(
  fallbacks: Fallbacks,
  providers: Readonly<Record<string, ProviderInput>>,
): FallbackChains {
  assertFallbacks(fallbacks, 'fallbackChains');
  const factories = Object.entries(providers ?? {}).flatMap(([name, provider]) =>
    provider ? [[name, factoryOf(name, provider)]] : [],
  );
  const binder = new Binder(adoptModel, Object.fromEntries(factories));
  const config = binder.follow(fallbacks);
  const languageModel = (chainId: string): Model => modelOf(namedChain(fallbacks, binder, config, chainId));
  const delegateFrom = ({ parent, ...dispatch }: DelegateOptions): Child => {
    const model = modelOfParent<AnyModel>(parent);
    assertModel(model);
    const parentChain = ChainHandle.chainOf(model) ?? inlineChain(fallbacks, binder, [entryOf(model)]);
    const { chain, ...child } = delegate({ fallbacks, binder, config }, parentChain, dispatch);
    return { ...child, model: modelOf(chain) };
  };
  const refuse =
    (modelType: 'embeddingModel' | 'imageModel') =>
    (modelId: string): never => {
      throw new NoSuchModelError({
        modelId,
        modelType,
        message: 'A fallback chain is a language model only.',
      });
    };
  return Object.assign((chainId: string) => languageModel(chainId), {
    specificationVersion: 'v4' as const,
    languageModel,
    delegate: delegateFrom,
    subagentTool: (options: SubagentToolOptions) => subagentTool(config(), delegateFrom, options),
    embeddingModel: refuse('embeddingModel'),
    imageModel: refuse('imageModel'),
  });
}
