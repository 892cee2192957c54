import * as ai from 'ai';
import { FallchainError } from '../../../src/index.ts';
import { type Chain, clamp } from '../../../src/internal.ts';
import type { Member, Models } from '../types.ts';
import { callChain, type KindOfCall } from './request.ts';

type ImageModel = Models['image'];
type Options = Parameters<ImageModel['doGenerate']>[0];
type Result = Awaited<ReturnType<ImageModel['doGenerate']>>;

const plus = (one: number | undefined, other: number | undefined): number | undefined =>
  (one ?? other) === undefined ? undefined : (one ?? 0) + (other ?? 0);

function joined(one: Result, other: Result): Result {
  const providerMetadata = { ...one.providerMetadata };
  for (const [name, metadata] of Object.entries(other.providerMetadata ?? {})) {
    const images = [...(providerMetadata[name]?.images ?? []), ...(metadata.images ?? [])];
    providerMetadata[name] = Object.assign({}, metadata, { images });
  }
  return {
    ...other,
    images: [...one.images, ...other.images] as Result['images'],
    mediaTypes: [one, other].flatMap(({ images, mediaTypes }) => images.map((_, at) => mediaTypes?.[at])),
    warnings: [...one.warnings, ...other.warnings],
    providerMetadata,
    usage: (one.usage ?? other.usage) && {
      inputTokens: plus(one.usage?.inputTokens, other.usage?.inputTokens),
      outputTokens: plus(one.usage?.outputTokens, other.usage?.outputTokens),
      totalTokens: plus(one.usage?.totalTokens, other.usage?.totalTokens),
    },
  };
}

async function generateInBatches(model: ImageModel, options: Options): Promise<Result> {
  const { maxImagesPerCall, modelId } = model;
  const stated =
    typeof maxImagesPerCall === 'function'
      ? await maxImagesPerCall.call(model, { modelId })
      : maxImagesPerCall;
  const limit = clamp(stated ?? 1, 1, options.n);
  const batches = Array.from({ length: Math.ceil(options.n / limit) }, (_, at) =>
    model.doGenerate({ ...options, n: Math.min(limit, options.n - at * limit) }),
  );
  return (await Promise.all(batches)).reduce(joined);
}

/** The SDK sizes its batches for `first`, so only the other members' are split again. */
export function imageModelOf(chain: Chain<Member<ImageModel>>, first: ImageModel): ImageModel {
  // A named import would keep the whole entry from loading on an older SDK.
  if (!ai.wrapImageModel)
    throw new FallchainError('INVALID_CONFIG', 'A chain of image models needs ai 6.0.12 or later.');
  const how: KindOfCall<ImageModel, Options, Result> = {
    kind: 'image',
    call: (model, options) =>
      model === first || !(options.n > 1) ? model.doGenerate(options) : generateInBatches(model, options),
    inputOf: ({ prompt }) => prompt,
    observe({ images, usage, isRetryable }, _, { signs }) {
      signs.output = images.length > 0;
      if (usage) signs.usage = { inputTokens: usage.inputTokens, outputTokens: usage.outputTokens };
      // Packages report a prompt that moderation blocked as no images and `isRetryable: false`.
      if (!signs.output && isRetryable === false) signs.finish = 'filtered';
    },
    misfit({ target: { model } }, { files, mask }) {
      if (model === first) return undefined;
      if (files?.length && model.supportsFileInputs === false) return 'cannot take image input';
      return mask && model.supportsMaskInputs === false ? 'cannot take a mask' : undefined;
    },
    // `generateImage` keeps only `images`, and gives each image its own item as metadata.
    metadata: (served, { images }) => ({ ...served, images: images.map(() => served) }),
  };
  const middleware = {
    specificationVersion: first.specificationVersion,
    wrapGenerate: ({ params }: { params: Options }) => callChain(how, chain, params),
  };
  return ai.wrapImageModel({ model: first, middleware });
}
