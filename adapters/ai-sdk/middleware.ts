import { FallchainError, type InlineOptions } from '../../src/index.ts';
import { Binder, inlineChain, inlineFallbacks } from '../../src/internal.ts';
import { withPrimary } from '../members.ts';
import { ChainHandle, type ModelChain } from './chain-handle.ts';
import { generate } from './generate.ts';
import { adopter, entriesFor, entryOf, type MemberInput } from './member.ts';
import { specificationVersion } from './model-kinds.ts';
import { stream } from './stream.ts';
import type { Middleware, Model } from './types.ts';

/**
 * Middleware for `wrapLanguageModel` that falls back from the wrapped model to `backups`, in order.
 * To give the wrapped model settings of its own, list it first, as `{ model, ...settings }`.
 */
export function fallbackMiddleware(backups: readonly MemberInput[], options?: InlineOptions): Middleware {
  if (!Array.isArray(backups)) {
    throw new FallchainError('INVALID_CONFIG', 'fallbackMiddleware takes an array of backup models.');
  }
  const fallbacks = inlineFallbacks(options);
  const binder = new Binder(adopter<Model>(fallbacks.logger));
  const entries = entriesFor(backups, 'language');
  const chains = new WeakMap<Model, ModelChain>();
  const chainFor = (primary: Model): ModelChain => {
    let chain = chains.get(primary);
    if (!chain) {
      chain = inlineChain(fallbacks, binder, withPrimary(entryOf(primary, 'language'), entries));
      chains.set(primary, chain);
    }
    return chain;
  };
  return {
    specificationVersion: specificationVersion(),
    overrideSupportedUrls: ({ model }) => new ChainHandle(chainFor(model)),
    wrapGenerate: ({ model, params }) => generate(chainFor(model), params),
    wrapStream: ({ model, params }) => stream(chainFor(model), params),
  };
}
