import type { Runnable } from '@langchain/core/runnables';
import type { StructuredTool } from '@langchain/core/tools';
import { type Fallbacks, FallchainError } from '../../src/index.ts';
import { Binder, delegate, type ModelFactory, namedChain } from '../../src/internal.ts';
import { assertFallbacks } from '../arguments.ts';
import { modelOfParent } from '../subagents.ts';
import { FallbackChatModel } from './chat-model.ts';
import { adoptRunnable, assertChat } from './member.ts';
import { chainOf } from './parent.ts';
import { type Child, type DelegateOptions, type SubagentToolOptions, subagentTool } from './subagent-tool.ts';
import type { Member } from './types.ts';

/** Builds the chat model for a route. */
export type ProviderInput = ModelFactory<Runnable>;

/** Gives a chain as a chat model. */
export interface FallbackChains {
  (chainId: string): FallbackChatModel;
  /** Gives a subagent its model, role and persona. */
  delegate(options: DelegateOptions): Child;
  /** A tool through which an agent hands a task to a subagent. Running it needs the `langchain` package. */
  subagentTool(options: SubagentToolOptions): StructuredTool;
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
  const binder = new Binder<Runnable, Member>((model, entry) => {
    assertChat(model);
    return adoptRunnable(model, entry);
  }, providers);
  const config = binder.follow(fallbacks);
  const delegateFrom = ({ parent, ...dispatch }: DelegateOptions): Child => {
    const model = modelOfParent<Runnable>(parent);
    const { chain, ...child } = delegate(
      { fallbacks, binder, config },
      chainOf(model, fallbacks, binder),
      dispatch,
    );
    return { ...child, model: new FallbackChatModel(chain) };
  };
  return Object.assign(
    (chainId: string) => new FallbackChatModel(namedChain(fallbacks, binder, config, chainId)),
    {
      delegate: delegateFrom,
      subagentTool: (options: SubagentToolOptions) => subagentTool(config(), delegateFrom, options),
    },
  );
}
