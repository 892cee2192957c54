import { Embeddings, type EmbeddingsInterface } from '@langchain/core/embeddings';
import { type Entry, FallchainError, type RouteSettings } from '../../src/index.ts';
import { type Adopt, attachServed, type Chain, walkCall } from '../../src/internal.ts';
import { type VectorFacts, VectorGuard } from '../vectors.ts';
import { azureDeploymentOf, type Identity, identityIn } from './identity.ts';
import { embeddingsListenedTo, withoutRetries } from './internals.ts';
import { factsOf, isEmbeddings, wrongKind } from './member.ts';
import { ReplyReader } from './replies.ts';

export interface EmbeddingMember {
  /** What the user gave, with its own retries off. */
  readonly model: EmbeddingsInterface;
  readonly vectors: VectorFacts;
}

/** An embedding class has no `_llmType`, so its name says whose it is, spelled as for its chat models. */
const TYPES: Readonly<Record<string, string>> = {
  azureopenai: 'azure_openai',
  vertexai: 'google-vertex',
  googlevertexai: 'google-vertex',
};

function identityOfEmbeddings(model: object): Identity {
  const name = model.constructor.name.replace(/^_|Embeddings?\d*$/g, '').toLowerCase();
  return identityIn(model, TYPES[name] ?? (name || 'embeddings'));
}

/** Settings that change what a vector means, though its size stays the same. */
const TASK_FIELDS = ['taskType', 'inputType', 'task'];

function vectorFactsOf(model: object, name: string | undefined): VectorFacts {
  const { lc_kwargs, ...fields } = model as Record<string, unknown>;
  const plain = Object.entries(fields).filter(
    ([, value]) => typeof value !== 'object' || Array.isArray(value),
  );
  const settings = Object.fromEntries(plain.filter(([field]) => !/^model|deployment/i.test(field)));
  const task = TASK_FIELDS.map((field) => fields[field]).filter(Boolean);
  return {
    model: [name, ...task].join(' '),
    isDeployment: name === undefined || azureDeploymentOf(model) !== undefined,
    settings: { ...settings, kwargs: fields.modelKwargs ?? fields.modelParameters },
  };
}

export const adoptEmbeddings: Adopt<unknown, EmbeddingMember> = (model, entry) => {
  if (!isEmbeddings(model)) throw wrongKind('embedding model', model);
  const given = model as EmbeddingsInterface;
  const identity = identityOfEmbeddings(given);
  return {
    target: { model: withoutRetries(given), vectors: vectorFactsOf(given, identity.model) },
    facts: factsOf(entry, identity),
  };
};

export function embeddingEntryOf(input: unknown, settings?: RouteSettings): Entry {
  if (!isEmbeddings(input)) throw wrongKind('embedding model', input);
  const instance = input as object;
  const { provider, model } = identityOfEmbeddings(instance);
  return { ...settings, provider, model: model ?? 'embeddings', instance };
}

/** A chain as an embedding model. All the vectors of one call come from one member, which batches them its own way. */
export class FallbackEmbeddings extends Embeddings {
  readonly #guard: VectorGuard<EmbeddingMember>;

  constructor(chain: Chain<EmbeddingMember>) {
    super({});
    this.#guard = new VectorGuard(chain, ({ target }) => target.vectors);
  }

  async embedDocuments(documents: string[]): Promise<number[][]> {
    if (documents.length === 0) return [];
    return this.#embed(
      documents,
      (model) => model.embedDocuments(documents),
      (vectors) => vectors,
    );
  }

  embedQuery(document: string): Promise<number[]> {
    return this.#embed(
      [document],
      (model) => model.embedQuery(document),
      (vector) => [vector],
    );
  }

  async #embed<Result extends object>(
    texts: readonly string[],
    embed: (model: EmbeddingsInterface) => Promise<Result>,
    vectorsIn: (result: Result) => readonly number[][],
  ): Promise<Result> {
    const guard = this.#guard;
    const served = await walkCall<EmbeddingMember, Result>(guard.chain, {
      kind: 'embedding',
      idempotent: true,
      prompt: texts,
      call: (attempt) =>
        embed(embeddingsListenedTo(attempt.route.target.model, () => new ReplyReader(attempt, true))),
      observe(result, { route, signs }) {
        const vectors = vectorsIn(result);
        if (vectors?.length !== texts.length) {
          const message = `${route.name} gave ${vectors?.length ?? 0} vectors for ${texts.length} texts.`;
          throw new FallchainError('INVALID_OUTPUT', message);
        }
        guard.assertLengths(
          route,
          vectors.map((vector) => vector?.length ?? 0),
        );
        signs.output = true;
      },
    });
    attachServed(served.result, served);
    return served.result;
  }
}
