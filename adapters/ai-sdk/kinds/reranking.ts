import type { Chain } from '../../../src/internal.ts';
import type { Member, Models } from '../types.ts';
import { callChain, type KindOfCall } from './request.ts';

type Reranker = Models['reranking'];
type Options = Parameters<Reranker['doRerank']>[0];

const RERANKING: KindOfCall<Reranker, Options, Awaited<ReturnType<Reranker['doRerank']>>> = {
  kind: 'reranking',
  call: (model, options) => model.doRerank(options),
  inputOf: ({ query, documents }) => [query, documents.values],
  observe({ ranking }, { documents, topN }, { signs }) {
    signs.output = ranking.length > 0 || documents.values.length === 0 || topN === 0;
  },
};

export const rerankingModelOf = (
  chain: Chain<Member<Reranker>>,
  { specificationVersion, provider, modelId }: Reranker,
): Reranker => ({
  specificationVersion,
  provider,
  modelId,
  doRerank: (options) => callChain(RERANKING, chain, options),
});
