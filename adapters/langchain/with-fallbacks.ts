import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { Runnable } from '@langchain/core/runnables';
import { FallchainError, type InlineOptions } from '../../src/index.ts';
import { Binder, inlineChain, inlineFallbacks } from '../../src/internal.ts';
import { FallbackChatModel } from './chat-model.ts';
import { adoptRunnable, entryOf, type MemberInput, tagsOf } from './member.ts';
import { FallbackRunnable } from './runnable.ts';
import { isChat } from './structure.ts';
import { asGiven } from './variants.ts';

/**
 * Falls back from `primary` to `fallbacks`, in order. Chat models give a chat model, and other runnables a
 * runnable of the same types. Any member may be given as `{ model, ...settings }`.
 */
export function withFallbacks(
  primary: MemberInput<BaseChatModel>,
  fallbacks: readonly MemberInput<BaseChatModel>[],
  options?: InlineOptions,
): FallbackChatModel;
export function withFallbacks<Input, Output>(
  primary: MemberInput<Runnable<Input, Output>>,
  fallbacks: readonly MemberInput<Runnable<NoInfer<Input>, NoInfer<Output>>>[],
  options?: InlineOptions,
): Runnable<Input, Output>;
export function withFallbacks(
  primary: MemberInput<Runnable>,
  fallbacks: readonly MemberInput<Runnable>[],
  options?: InlineOptions,
): Runnable {
  if (!Array.isArray(fallbacks)) {
    throw new FallchainError('INVALID_CONFIG', 'withFallbacks takes a primary and an array of fallbacks.');
  }
  const given = entryOf(primary);
  const backups = fallbacks.map((fallback) => entryOf(fallback));
  const listed = given.instance === primary && backups.find((entry) => entry.instance === primary);
  const entries = [listed || given, ...backups];
  const chain = inlineChain(inlineFallbacks(options), new Binder(adoptRunnable), entries);
  const allChat = entries.every(({ instance }) => isChat(instance as Runnable));
  if (!allChat) return new FallbackRunnable(chain, asGiven);
  // The chain's run stands in for the primary's, and a tag such as `nostream` keeps its tokens private.
  const tags = tagsOf(given.instance as Runnable);
  return new FallbackChatModel(chain, { variant: asGiven, config: tags.length > 0 ? { tags } : undefined });
}
