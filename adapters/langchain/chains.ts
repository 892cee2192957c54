import type { Embeddings, EmbeddingsInterface } from '@langchain/core/embeddings';
import type { Runnable } from '@langchain/core/runnables';
import type { StructuredTool } from '@langchain/core/tools';
import { type Fallbacks, FallchainError } from '../../src/index.ts';
import {
  type Adopt,
  allRoutes,
  Binder,
  type Chain,
  delegate,
  type ModelFactory,
  namedChain,
  type RouteList,
} from '../../src/internal.ts';
import { assertFallbacks } from '../arguments.ts';
import { modelOfParent } from '../subagents.ts';
import { FallbackChatModel } from './chat-model.ts';
import { adoptEmbeddings, type EmbeddingMember, FallbackEmbeddings } from './embeddings.ts';
import { adoptRunnable, assertChat, isEmbeddings, warnIfChanged } from './member.ts';
import { chainOf } from './parent.ts';
import { type Child, type DelegateOptions, type SubagentToolOptions, subagentTool } from './subagent-tool.ts';
import type { Member } from './types.ts';

/** Builds the chat or embedding model for a route. */
export type ProviderInput = ModelFactory<Runnable | EmbeddingsInterface>;

/** Gives a chain as a chat model. */
export interface FallbackChains {
  (chainId: string): FallbackChatModel;
  /** Gives a chain whose providers build embedding models as one. */
  embeddingModel(chainId: string): Embeddings;
  /** Gives a subagent its model, role and persona. */
  delegate(options: DelegateOptions): Child;
  /** A tool through which an agent hands a task to a subagent. Running it needs the `langchain` package. */
  subagentTool(options: SubagentToolOptions): StructuredTool;
}

type RouteSource<Target> = Chain<Target>['binder'];
type AnyMember = Member | EmbeddingMember;

const adopt: Adopt<unknown, AnyMember> = (model, entry) => {
  if (isEmbeddings(model)) return adoptEmbeddings(model, entry);
  assertChat(model);
  return adoptRunnable(model, entry);
};

/** The binder's routes, for a chain that must hold only one kind of model. */
function routesOfKind<Target extends AnyMember>(
  binder: RouteSource<AnyMember>,
  kind: 'chat model' | 'embedding model',
): RouteSource<Target> {
  const checked = new WeakMap<object, RouteList<Target>>();
  return {
    routeList(entries) {
      const known = checked.get(entries);
      if (known) return known;
      const list = binder.routeList(entries) as RouteList<Target>;
      const odd = list.routes.find(({ target }) => 'vectors' in target !== (kind === 'embedding model'));
      if (odd)
        throw new FallchainError('INVALID_CONFIG', `Expected a LangChain ${kind}, and ${odd.name} is none.`);
      checked.set(entries, list);
      return list;
    },
  };
}

/** Binds every chain of `fallbacks` to `providers` now, so that a bad entry fails at start-up. */
export function fallbackChains(
  fallbacks: Fallbacks,
  providers: Readonly<Record<string, ProviderInput>>,
): FallbackChains {
  assertFallbacks(fallbacks, 'fallbackChains');
  for (const [name, provider] of Object.entries(providers ?? {})) {
    if (!provider || typeof provider === 'function') continue;
    throw new FallchainError(
      'INVALID_CONFIG',
      `The provider "${name}" must be a function, such as (model) => new ChatOpenAI({ model }).`,
    );
  }
  const binder = new Binder<unknown, AnyMember>(adopt, providers);
  const config = binder.follow(fallbacks);
  const chat = routesOfKind<Member>(binder, 'chat model');
  const embeddings = routesOfKind<EmbeddingMember>(binder, 'embedding model');
  for (const chain of config().chains) {
    const [first] = binder.routeList(chain.entries).routes;
    if (first && 'vectors' in first.target) allRoutes(embeddings, chain);
    else for (const { target } of allRoutes(chat, chain)) warnIfChanged(target.model, fallbacks);
  }
  const named = <Target>(source: RouteSource<Target>, chainId: string): Chain<Target> => {
    const chain = namedChain(fallbacks, source, config, chainId);
    source.routeList(chain.spec().entries);
    return chain;
  };
  // One model for each chain, since it remembers the length of its vectors.
  const embeddingModels = new Map<string, Embeddings>();
  const delegateFrom = ({ parent, ...dispatch }: DelegateOptions): Child => {
    const model = modelOfParent<Runnable>(parent);
    const { chain, ...child } = delegate(
      { fallbacks, binder: chat, config },
      chainOf(model, fallbacks, chat),
      dispatch,
    );
    return { ...child, model: new FallbackChatModel(chain) };
  };
  return Object.assign((chainId: string) => new FallbackChatModel(named(chat, chainId)), {
    embeddingModel(chainId: string): Embeddings {
      const model = embeddingModels.get(chainId) ?? new FallbackEmbeddings(named(embeddings, chainId));
      embeddingModels.set(chainId, model);
      return model;
    },
    delegate: delegateFrom,
    subagentTool: (options: SubagentToolOptions) => subagentTool(config(), delegateFrom, options),
  });
}
