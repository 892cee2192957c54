import type { Embeddings, EmbeddingsInterface } from '@langchain/core/embeddings';
import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { Runnable } from '@langchain/core/runnables';
import { type Entry, FallchainError, type InlineOptions } from '../../src/index.ts';
import { allRoutes, Binder, inlineChain, inlineFallbacks } from '../../src/internal.ts';
import { type ChainMember, entriesOf, type MemberReader, withPrimary } from '../members.ts';
import { FallbackChatModel } from './chat-model.ts';
import { adoptEmbeddings, embeddingEntryOf, FallbackEmbeddings } from './embeddings.ts';
import { adoptRunnable, entryOf, isEmbeddings, tagsOf, warnIfChanged } from './member.ts';
import { FallbackRunnable } from './runnable.ts';
import { isChat } from './structure.ts';
import { asGiven } from './variants.ts';

/** A model or other runnable, alone or with settings for its route, or a pool of them. */
export type MemberInput<Model> = ChainMember<Model>;

/** Reads members of the kind that the first one has. */
function reader(): MemberReader {
  let read: MemberReader['entryOf'] | undefined;
  return {
    isModel: (value) => Runnable.isRunnable(value) || isEmbeddings(value),
    entryOf(model, settings) {
      read ??= isEmbeddings(model) ? embeddingEntryOf : entryOf;
      return read(model, settings);
    },
  };
}

function entriesFor(primary: unknown, fallbacks: readonly unknown[]): Entry[] {
  const members = reader();
  if (!members.isModel(primary)) return entriesOf([primary, ...fallbacks], members);
  return withPrimary(members.entryOf(primary, undefined), entriesOf(fallbacks, members));
}

/**
 * Falls back from `primary` to `fallbacks`, in order. Chat models give a chat model, embedding models an
 * embedding model, and other runnables a runnable of the same types. Any member may be given as
 * `{ model, ...settings }`, or as `{ pool: [...members] }`.
 */
export function withFallbacks(
  primary: MemberInput<BaseChatModel>,
  fallbacks: readonly MemberInput<BaseChatModel>[],
  options?: InlineOptions,
): FallbackChatModel;
export function withFallbacks(
  primary: MemberInput<EmbeddingsInterface>,
  fallbacks: readonly MemberInput<EmbeddingsInterface>[],
  options?: InlineOptions,
): Embeddings;
export function withFallbacks<Input, Output>(
  primary: MemberInput<Runnable<Input, Output>>,
  fallbacks: readonly MemberInput<Runnable<NoInfer<Input>, NoInfer<Output>>>[],
  options?: InlineOptions,
): Runnable<Input, Output>;
export function withFallbacks(
  primary: unknown,
  fallbacks: readonly unknown[],
  options?: InlineOptions,
): Runnable | Embeddings {
  if (!Array.isArray(fallbacks)) {
    throw new FallchainError('INVALID_CONFIG', 'withFallbacks takes a primary and an array of fallbacks.');
  }
  const entries = entriesFor(primary, fallbacks);
  const first = entries[0]?.instance;
  if (isEmbeddings(first))
    return new FallbackEmbeddings(
      inlineChain(inlineFallbacks(options), new Binder(adoptEmbeddings), entries),
    );
  const chain = inlineChain(inlineFallbacks(options), new Binder(adoptRunnable), entries);
  for (const { target } of allRoutes(chain.binder, chain.spec()))
    warnIfChanged(target.model, chain.fallbacks);
  const allChat = entries.every(({ instance }) => isChat(instance as Runnable));
  if (!allChat) return new FallbackRunnable(chain, asGiven);
  // The chain's run stands in for the primary's, and a tag such as `nostream` keeps its tokens private.
  const tags = tagsOf(first as Runnable);
  return new FallbackChatModel(chain, { variant: asGiven, config: tags.length > 0 ? { tags } : undefined });
}
