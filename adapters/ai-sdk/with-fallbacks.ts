import { type Entry, FallchainError, type InlineOptions } from '../../src/index.ts';
import { Binder, inlineChain, inlineFallbacks, type ModelKind } from '../../src/internal.ts';
import { withPrimary } from '../members.ts';
import { modelOf } from './chain-model.ts';
import { adopter, entriesFor, type MemberInput } from './member.ts';
import { kindsOf } from './model-kinds.ts';
import type { GivenModel, GivenModels, Models, Params } from './types.ts';

type Input<Kind extends ModelKind> = MemberInput<
  GivenModels[Kind],
  Kind extends 'language' ? Params : Record<string, unknown>
>;

/** The kinds that each model among these members may be. */
function kindsAmong(members: readonly unknown[], depth = 2): (readonly ModelKind[])[] {
  return members.flatMap((member) => {
    const kinds = kindsOf(member);
    if (kinds.length > 0) return [kinds];
    const { model, pool } = (member ?? {}) as { model?: unknown; pool?: unknown };
    return depth > 0 ? kindsAmong(Array.isArray(pool) ? pool : [model], depth - 1) : [];
  });
}

/** The first model's kind. An id has none, so a chain of ids alone is a language model. */
function kindOf(members: readonly unknown[]): ModelKind {
  const [first = ['language'], ...others] = kindsAmong(members);
  return first.find((kind) => others.every((kinds) => kinds.includes(kind))) ?? (first[0] as ModelKind);
}

type WithFallbacks<Kind extends ModelKind> = (
  primary: Input<Kind>,
  backups: readonly Input<Kind>[],
  options?: InlineOptions,
) => Models[Kind];

function wrap(primary: unknown, backups: readonly unknown[], options?: InlineOptions): GivenModel {
  if (!Array.isArray(backups)) {
    throw new FallchainError(
      'INVALID_CONFIG',
      'withFallbacks takes a primary and an array of backup models.',
    );
  }
  const fallbacks = inlineFallbacks(options);
  const members = [primary, ...backups];
  const kind = kindOf(members);
  const entries = entriesFor(members, kind);
  const [first, ...rest] = entries as [Entry, ...Entry[]];
  const isBare = first.instance === primary || typeof primary === 'string';
  const binder = new Binder(adopter<never>(fallbacks.logger));
  const chain = inlineChain(fallbacks, binder, isBare ? withPrimary(first, rest) : entries);
  // The chain takes its primary's name, as a model under middleware does.
  const { provider, modelId } = first.instance as GivenModel;
  return Object.assign(modelOf(kind, chain), { provider, modelId });
}

/**
 * Falls back from `primary` to `backups`, in order, and gives a model of their kind. A member is a model, an id for
 * the SDK's default provider, `{ model, ...settings }` or `{ pool: [...] }`.
 */
export const withFallbacks = wrap as WithFallbacks<'language'> &
  WithFallbacks<'embedding'> &
  WithFallbacks<'reranking'> &
  WithFallbacks<'image'> &
  WithFallbacks<'speech'> &
  WithFallbacks<'transcription'>;
