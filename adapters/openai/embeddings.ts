import type { OpenAI } from 'openai';
import { entryLists } from '../../src/config/lists.ts';
import { FallchainError } from '../../src/index.ts';
import type { Chain } from '../../src/internal.ts';
import { sizeIn, VectorGuard } from '../vectors.ts';
import { namesDeployments } from './azure.ts';
import { embedInBatches } from './batches.ts';
import type { Call } from './call-options.ts';
import { embeddings } from './media.ts';
import { PlainRequest } from './plain-request.ts';
import type { Providers } from './providers.ts';
import type { Attempt, Reply } from './types.ts';

/** The client asks for base64 unless told otherwise, which packs a 32-bit number into four bytes. */
function lengthOf(item: { embedding?: string | number[] } | null): number {
  const vector = item?.embedding ?? [];
  return typeof vector === 'string' ? Math.floor((vector.length * 3) / 16) : vector.length;
}

/** A list of numbers is one text, as tokens. */
const isBatch = (input: unknown): input is unknown[] => Array.isArray(input) && typeof input[0] !== 'number';

export class EmbeddingRequest extends PlainRequest {
  readonly #guard: VectorGuard<OpenAI>;

  constructor(call: Call, guard: VectorGuard<OpenAI>) {
    super(embeddings, call, guard.chain);
    this.#guard = guard;
  }

  override call(attempt: Attempt): PromiseLike<Reply> {
    const { input } = this.body;
    if (!isBatch(input)) return this.start(attempt);
    return embedInBatches(input, (batch) => this.start(attempt, { ...this.body, input: batch }));
  }

  override observe(reply: Reply, attempt: Attempt): void {
    super.observe(reply, attempt);
    const { model: _model, input, ...settings } = this.body;
    const lengths = (reply.data as { data: never[] }).data.map(lengthOf);
    const count = isBatch(input) ? input.length : 1;
    // Some servers join a list of texts into one vector.
    if (lengths.length < count) {
      const message = `${attempt.route.name} gave ${lengths.length} vectors for ${count} inputs.`;
      throw new FallchainError('INVALID_OUTPUT', message);
    }
    this.#guard.assertLengths(attempt.route, lengths, sizeIn(settings));
  }
}

/** A config does not say what a chain is for, so this goes by `vectorSpace` and the models' names. */
function isForEmbeddings(chain: Chain<OpenAI>): boolean {
  const entries = entryLists(chain.spec()).flat();
  return (
    entries.some(({ vectorSpace }) => vectorSpace !== undefined) ||
    entries.every(({ model }) => model === '*' || /embed/i.test(model))
  );
}

const guardsOf = new WeakMap<Providers, Map<string, VectorGuard<OpenAI>>>();

/** Throws if the chain would mix the vectors of two models. */
export function guardFor(providers: Providers, chainId: string): VectorGuard<OpenAI> {
  const guards = guardsOf.get(providers) ?? new Map<string, VectorGuard<OpenAI>>();
  let guard = guards.get(chainId);
  if (!guard) {
    guard = new VectorGuard(providers.chain(chainId), ({ target }) => ({
      isDeployment: namesDeployments(target),
    }));
    guardsOf.set(providers, guards.set(chainId, guard));
  }
  return guard;
}

/** Any other chain is checked at its first call for embeddings. */
export function checkEmbeddingChains(providers: Providers): void {
  for (const chain of providers.chains()) if (isForEmbeddings(chain)) guardFor(providers, chain.spec().id);
}
