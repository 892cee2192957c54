import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { Runnable } from '@langchain/core/runnables';
import type { Fallbacks } from '../../src/index.ts';
import { allRoutes, type Binder, inlineChain } from '../../src/internal.ts';
import { assertChat, entryOf } from './member.ts';
import { overlay } from './overlay.ts';
import { chainsOfWrappers } from './runnable.ts';
import { asConfigurable, soleModel, unbound } from './structure.ts';
import type { Member, MemberChain, Options } from './types.ts';

/** A child inherits its parent's model, not the tools or schema of its parent's job. */
function withoutTools(model: BaseChatModel): BaseChatModel {
  if (asConfigurable(model)?._queuedMethodOperations.bindTools) {
    return overlay(model, { _queuedMethodOperations: {}, _modelInstanceCache: new Map() });
  }
  const { tools, tool_choice, response_format, ...defaultOptions } =
    (model as { defaultOptions?: Options }).defaultOptions ?? {};
  return (tools ?? tool_choice ?? response_format) ? overlay(model, { defaultOptions }) : model;
}

/** The chain that a parent runs on. A plain model has a chain of one. */
export function chainOf(
  parent: Runnable,
  fallbacks: Fallbacks,
  binder: Binder<Runnable, Member>,
): MemberChain {
  const inner = Runnable.isRunnable(parent) ? (soleModel(parent) ?? unbound(parent)) : parent;
  const chain = chainsOfWrappers.get(inner);
  if (chain) {
    for (const { target } of allRoutes(chain.binder, chain.spec())) assertChat(target.source);
    return chain;
  }
  assertChat(inner);
  return inlineChain(fallbacks, binder, [entryOf(withoutTools(inner as BaseChatModel))]);
}
