import { FallchainError } from '../../src/index.ts';
import { allRoutes, CHAIN_PROVIDER, type Chain, type ModelKind } from '../../src/internal.ts';
import { ChainHandle, type ModelChain } from './chain-handle.ts';
import { generate } from './generate.ts';
import { audioModelOf } from './kinds/audio.ts';
import { embeddingModelOf } from './kinds/embedding.ts';
import { imageModelOf } from './kinds/image.ts';
import { rerankingModelOf } from './kinds/reranking.ts';
import { assertChainOf } from './member.ts';
import { specificationVersion } from './model-kinds.ts';
import { stream } from './stream.ts';
import type { GivenModel, Member, Model, Models } from './types.ts';

export function languageModelOf(chain: ModelChain): Model {
  return {
    specificationVersion: specificationVersion(),
    provider: CHAIN_PROVIDER,
    modelId: chain.spec().id,
    supportedUrls: new ChainHandle(chain),
    doGenerate: (params) => generate(chain, params),
    doStream: (params) => stream(chain, params),
  };
}

const BUILDERS: Record<
  Exclude<ModelKind, 'language'>,
  (chain: Chain<Member<never>>, first: never) => GivenModel
> = {
  embedding: embeddingModelOf,
  reranking: rerankingModelOf,
  image: imageModelOf,
  speech: audioModelOf,
  transcription: audioModelOf,
};

/** A chain as a model of this kind. It throws if a member is of another. */
export function modelOf<Kind extends ModelKind>(kind: Kind, chain: Chain<Member<never>>): Models[Kind] {
  assertChainOf(kind, chain);
  if (kind === 'language') return languageModelOf(chain) as Models[Kind];
  const spec = chain.spec();
  const [first] = allRoutes(chain.binder, spec);
  if (!first)
    throw new FallchainError(
      'EMPTY_EFFECTIVE_CHAIN',
      `The chain ${spec.id} has no entry that can be called.`,
    );
  const model = BUILDERS[kind as Exclude<Kind, 'language'>](chain, first.target.model);
  return Object.assign(model, { provider: CHAIN_PROVIDER, modelId: spec.id }) as Models[Kind];
}
