import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { Runnable } from '@langchain/core/runnables';
import type { Fallbacks } from '../../src/index.ts';
import { allRoutes, inlineChain } from '../../src/internal.ts';
import { asConfigurable, defaultOptionsOf, withDefaultOptions, withNothingQueued } from './internals.ts';
import { assertChat, entryOf } from './member.ts';
import { chainsOfWrappers } from './runnable.ts';
import { soleModel, unbound } from './structure.ts';
import type { MemberChain } from './types.ts';

/** A child inherits its parent's model, not the tools or schema of its parent's job. */
function withoutTools(model: BaseChatModel): BaseChatModel {
  if (asConfigurable(model)?.queued.includes('bindTools')) return withNothingQueued(model);
  const { tools, tool_choice, response_format, ...others } = defaultOptionsOf(model) ?? {};
  return (tools ?? tool_choice ?? response_format) ? withDefaultOptions(model, others) : model;
}

/** The chain that a parent runs on. A plain model has a chain of one. */
export function chainOf(parent: Runnable, fallbacks: Fallbacks, binder: MemberChain['binder']): MemberChain {
  const inner = Runnable.isRunnable(parent) ? (soleModel(parent) ?? unbound(parent)) : parent;
  const chain = chainsOfWrappers.get(inner);
  if (chain) {
    for (const { target } of allRoutes(chain.binder, chain.spec())) assertChat(target.source);
    return chain;
  }
  assertChat(inner);
  return inlineChain(fallbacks, binder, [entryOf(withoutTools(inner as BaseChatModel))]);
}
