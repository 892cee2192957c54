import type { Tool } from 'ai';
import type { Fallbacks } from '../../src/index.ts';
import { Binder, delegate, inlineChain, type ModelKind, namedChain } from '../../src/internal.ts';
import { assertFallbacks } from '../arguments.ts';
import { modelOfParent } from '../subagents.ts';
import { ChainHandle } from './chain-handle.ts';
import { languageModelOf, modelOf } from './chain-model.ts';
import { adopter, entryOf } from './member.ts';
import { specificationVersion } from './model-kinds.ts';
import { factoriesOf, type ProviderInput } from './providers.ts';
import { type Child, type DelegateOptions, type SubagentToolOptions, subagentTool } from './subagent-tool.ts';
import type { AnyModel, GivenModel, Member, Model, Models } from './types.ts';

/** Gives a chain as a model. It is also a provider, for `createProviderRegistry`. */
export interface FallbackChains {
  (chainId: string): Model;
  readonly specificationVersion: Model['specificationVersion'];
  languageModel(chainId: string): Model;
  embeddingModel(chainId: string): Models['embedding'];
  rerankingModel(chainId: string): Models['reranking'];
  imageModel(chainId: string): Models['image'];
  speechModel(chainId: string): Models['speech'];
  transcriptionModel(chainId: string): Models['transcription'];
  /** Gives a subagent its model, role and persona. */
  delegate(options: DelegateOptions): Child;
  /** A tool through which an agent hands a task to a subagent. */
  subagentTool(options: SubagentToolOptions): Tool<{ task: string }, string>;
}

/** Binds every chain of `fallbacks` to `providers` now, so that a bad entry fails at start-up. */
export function fallbackChains(
  fallbacks: Fallbacks,
  providers: Readonly<Record<string, ProviderInput>>,
): FallbackChains {
  assertFallbacks(fallbacks, 'fallbackChains');
  const binderFor = (kind: ModelKind): Binder<GivenModel, Member<never>> =>
    new Binder(adopter<never>(fallbacks.logger), factoriesOf(providers, kind));
  const binder = binderFor('language');
  const config = binder.follow(fallbacks);
  const languageModel = (chainId: string): Model =>
    modelOf('language', namedChain(fallbacks, binder, config, chainId));
  const modelsOf = <Kind extends ModelKind>(kind: Kind): ((chainId: string) => Models[Kind]) => {
    const ofKind = binderFor(kind);
    // One model for each chain, since an embedding model remembers the length of its vectors.
    const models = new Map<string, Models[Kind]>();
    return (chainId) => {
      const chain = namedChain(fallbacks, ofKind, config, chainId);
      const model = models.get(chainId) ?? modelOf(kind, chain);
      models.set(chainId, model);
      return model;
    };
  };
  const delegateFrom = ({ parent, ...dispatch }: DelegateOptions): Child => {
    const model = modelOfParent<AnyModel>(parent);
    const entry = entryOf(model, 'language');
    const parentChain = ChainHandle.chainOf(model) ?? inlineChain(fallbacks, binder, [entry]);
    const { chain, ...child } = delegate<Member>({ fallbacks, binder, config }, parentChain, dispatch);
    return { ...child, model: languageModelOf(chain) };
  };
  return Object.assign((chainId: string) => languageModel(chainId), {
    specificationVersion: specificationVersion(),
    languageModel,
    embeddingModel: modelsOf('embedding'),
    rerankingModel: modelsOf('reranking'),
    imageModel: modelsOf('image'),
    speechModel: modelsOf('speech'),
    transcriptionModel: modelsOf('transcription'),
    delegate: delegateFrom,
    subagentTool: (options: SubagentToolOptions) => subagentTool(config(), delegateFrom, options),
  });
}
