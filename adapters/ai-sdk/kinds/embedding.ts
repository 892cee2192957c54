import { embedMany, wrapEmbeddingModel } from 'ai';
import { FallchainError } from '../../../src/index.ts';
import { allRoutes, type Chain, type Route } from '../../../src/internal.ts';
import { sizeIn, type VectorFacts, VectorGuard } from '../../vectors.ts';
import { settingsOf } from '../internals.ts';
import type { Member, Models } from '../types.ts';
import { callChain, type KindOfCall } from './request.ts';

type Embedder = Models['embedding'];
type Options = Parameters<Embedder['doEmbed']>[0];
type Result = Awaited<ReturnType<Embedder['doEmbed']>>;

/** Some models take one value a request, and a batch that was sized for another may hold thousands. */
const PARALLEL_BATCHES = 8;

function vectorFactsOf({ target: { model }, endpoint = '' }: Route<Member<Embedder>>): VectorFacts {
  return {
    model: model.modelId,
    isDeployment: /^azure/.test(model.provider) || /^[\w.-]+\.azure\.com\b|\/deployments\b/.test(endpoint),
    settings: settingsOf(model),
  };
}

/** The size that a call asks of this member. Each package reads only its own keys of `providerOptions`. */
function sizeAskedOf({ optionKeys, relaysPrompt }: Member<Embedder>, options: Options): string {
  const { dimensions, providerOptions = {} } = options;
  const read = relaysPrompt ? providerOptions : optionKeys.map((key) => providerOptions[key]);
  return sizeIn({ dimensions, read });
}

/** `embedMany` knows each model's limits, in values and in bytes. */
async function embedInBatches(model: Embedder, options: Options): Promise<Result> {
  const { embeddings, usage, warnings, providerMetadata, responses } = await embedMany({
    ...options,
    model,
    maxRetries: 0,
    maxParallelCalls: PARALLEL_BATCHES,
    experimental_telemetry: { isEnabled: false },
  });
  const counted = Number.isNaN(usage.tokens) ? undefined : usage;
  return { embeddings, usage: counted, warnings, providerMetadata, response: responses?.at(-1) };
}

/** The SDK sizes its batches for `first`, so only the other members' are split again. */
export function embeddingModelOf(source: Chain<Member<Embedder>>, first: Embedder): Embedder {
  const guard = new VectorGuard(source, vectorFactsOf);
  const how: KindOfCall<Embedder, Options, Result> = {
    kind: 'embedding',
    call: (model, options) =>
      model === first || options.values.length < 2 ? model.doEmbed(options) : embedInBatches(model, options),
    inputOf: ({ values }) => values,
    misfit(route, options) {
      if (!options.providerOptions || route.target.model === first) return undefined;
      const [primary = route] = allRoutes(source.binder, guard.chain.spec());
      if (route.entry.vectorSpace !== undefined && primary.entry.vectorSpace !== undefined) return undefined;
      if (sizeAskedOf(route.target, options) === sizeAskedOf(primary.target, options)) return undefined;
      return "the call's providerOptions ask it for another vector size than the primary";
    },
    observe({ embeddings, usage }, { values, dimensions, providerOptions }, { signs, route }) {
      if (usage) signs.usage = { inputTokens: usage.tokens };
      if (embeddings.length !== values.length) {
        const message = `${route.name} gave ${embeddings.length} vectors for ${values.length} values.`;
        throw new FallchainError('INVALID_OUTPUT', message);
      }
      const size =
        (dimensions ?? providerOptions) === undefined ? '' : sizeIn({ dimensions, providerOptions });
      guard.assertLengths(
        route,
        embeddings.map(({ length }) => length),
        size,
      );
      signs.output = true;
    },
  };
  const middleware = {
    specificationVersion: first.specificationVersion,
    wrapEmbed: ({ params }: { params: Options }) => callChain(how, guard.chain, params),
  };
  return wrapEmbeddingModel({ model: first, middleware });
}
