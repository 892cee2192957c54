import { FallchainError, type RouteRequest } from '../../src/index.ts';
import { bindingError, type ModelFactory, type ModelKind } from '../../src/internal.ts';
import { KINDS, modelFrom, type Provider } from './model-kinds.ts';
import type { GivenModel } from './types.ts';

/**
 * A provider object of the SDK, or a function that builds a model for a route. At start-up the function is asked
 * for each entry as a language model, and it may answer with any kind.
 */
export type ProviderInput = Provider | ((model: string, route: RouteRequest, kind: ModelKind) => GivenModel);

const isProvider = (input: ProviderInput): input is Provider =>
  KINDS.some((kind) => `${kind}Model` in Object(input));

/** A config does not say what kind its chains are, so a provider that lacks the kind asked for may give another. */
function modelOfAnyKind(provider: Provider, wanted: ModelKind, modelId: string): GivenModel {
  const errors: unknown[] = [];
  for (const kind of new Set([wanted, ...KINDS])) {
    try {
      return modelFrom(provider, kind, modelId);
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors[0];
}

function factoryOf(name: string, provider: ProviderInput, kind: ModelKind): ModelFactory<GivenModel> {
  if (isProvider(provider)) {
    return (model, route) => {
      if (route.apiKey === undefined) return modelOfAnyKind(provider, kind, model);
      throw bindingError(
        route,
        "a provider object cannot apply an entry's own baseUrl or key. " +
          'Give the provider as a function (model, route) that passes on route.baseUrl and route.apiKey.',
      );
    };
  }
  if (typeof provider !== 'function') {
    const message = `The provider "${name}" must be a provider of the AI SDK, or a function that returns a model.`;
    throw new FallchainError('INVALID_CONFIG', message);
  }
  const factory: ModelFactory<GivenModel> = (model, route) => provider(model, route, kind);
  // The binder reads from the number of parameters whether the function looks at the route.
  return Object.defineProperty(factory, 'length', { value: provider.length });
}

export const factoriesOf = (
  providers: Readonly<Record<string, ProviderInput>> | undefined,
  kind: ModelKind,
): Record<string, ModelFactory<GivenModel>> =>
  Object.fromEntries(
    Object.entries(providers ?? {}).flatMap(([name, provider]) =>
      provider ? [[name, factoryOf(name, provider, kind)]] : [],
    ),
  );
