import { customProvider, gateway, wrapLanguageModel } from 'ai';
import { FallchainError } from '../../src/index.ts';
import type { ModelKind } from '../../src/internal.ts';
import { classNameOf } from './internals.ts';
import type { AnyModel, GivenModel, Model } from './types.ts';

export const KINDS: readonly ModelKind[] = [
  'language',
  'embedding',
  'reranking',
  'image',
  'speech',
  'transcription',
];

/** The methods of an SDK provider that give models. */
export type Provider = { [Kind in ModelKind as `${Kind}Model`]?: (modelId: string) => GivenModel };

/** The kinds of model that a value may be: none, one, or speech and transcription if nothing tells them apart. */
export function kindsOf(value: unknown): readonly ModelKind[] {
  if (typeof value !== 'object' || value === null) return [];
  if ('doEmbed' in value) return ['embedding'];
  if ('doRerank' in value) return ['reranking'];
  if (!('doGenerate' in value)) return [];
  if ('doStream' in value && 'supportedUrls' in value) return ['language'];
  if ('maxImagesPerCall' in value) return ['image'];
  const names = `${classNameOf(value)} ${(value as GivenModel).provider}`;
  if (/TranscriptionModel|\.transcription$/.test(names)) return ['transcription'];
  if (/SpeechModel|\.speech$/.test(names)) return ['speech'];
  return 'doStream' in value ? ['language'] : ['speech', 'transcription'];
}

export const describeKinds = (kinds: readonly ModelKind[]): string =>
  `${/^[ei]/.test(kinds[0] ?? '') ? 'an' : 'a'} ${kinds.join(' or ')} model`;

export function modelFrom(provider: Provider, kind: ModelKind, modelId: string): GivenModel {
  const model = provider[`${kind}Model`]?.(modelId);
  if (model) return model;
  throw new FallchainError('INVALID_CONFIG', `The provider of "${modelId}" has no ${kind} models.`);
}

/** What the SDK itself does with a model id. */
export const defaultModel = (kind: ModelKind, modelId: string): GivenModel =>
  modelFrom(globalThis.AI_SDK_DEFAULT_PROVIDER ?? gateway, kind, modelId);

/** The model in the newest specification version. The SDK converts a model that it wraps or lists in a provider. */
export const upgraded = (model: GivenModel, kind: ModelKind): GivenModel =>
  kind === 'language'
    ? wrapLanguageModel({ model: model as AnyModel, middleware: [] })
    : modelFrom(customProvider({ [`${kind}Models`]: { model } }), kind, 'model');

/** `v3` on `ai` 6, and `v4` on `ai` 7. */
export const specificationVersion = (): Model['specificationVersion'] =>
  wrapLanguageModel({ model: { specificationVersion: 'v3' } as AnyModel, middleware: [] })
    .specificationVersion;
