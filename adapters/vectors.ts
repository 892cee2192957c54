import { isObject } from '../src/classify/read.ts';
import { FallchainError } from '../src/index.ts';
import { allRoutes, type Chain, type ChainSpec, type Route } from '../src/internal.ts';

// Vectors of two models cannot be compared, and an index that mixes them gives wrong results with no error.

/** What an adapter can read off one of its host's embedding models. */
export interface VectorFacts {
  /** The model that is sent, where that is not the entry's. */
  readonly model?: string | undefined;
  /** The name is a deployment's, or could not be read, so it says nothing about the model. */
  readonly isDeployment?: boolean | undefined;
  /** The model object's own size settings, such as `{ dimensions: 256 }`. The entry's options are read too. */
  readonly settings?: unknown;
}

interface Member {
  readonly route: Route<unknown>;
  readonly model: string;
  readonly isDeployment: boolean;
  readonly size: string;
}

/** Options that change a vector's size or number type, or that name another model. */
const SHAPING_OPTION =
  /dimension|dtype|^embedding_?types?$|^normalize$|^model(?:_?(?:name|id))?$|deployment/i;
const DEEPEST_OPTION = 4;
const MOST_SIZES = 64;

function shapingValues(options: unknown, depth: number): string[] {
  if (!isObject(options) || depth === 0) return [];
  return Object.entries(options).flatMap(([name, value]) => {
    if (value == null) return [];
    return SHAPING_OPTION.test(name) ? [JSON.stringify(value)] : shapingValues(value, depth - 1);
  });
}

/** The size that options ask for, as text to compare. Providers spell the option differently, so only values count. */
export const sizeIn = (options: unknown): string =>
  [...new Set(shapingValues(options, DEEPEST_OPTION))].sort().join(', ');

/** Why two members' vectors may not mix, if they may not. */
function conflict(one: Member, other: Member): string | undefined {
  const space = one.route.entry.vectorSpace;
  const otherSpace = other.route.entry.vectorSpace;
  if (space !== undefined && otherSpace !== undefined)
    return space === otherSpace ? undefined : 'name different vector spaces';
  if (one.route.id !== other.route.id && (one.isDeployment || other.isDeployment))
    return "may be different models, since a deployment's name does not say which model it runs";
  if (one.model !== other.model) return 'are different models';
  return one.size === other.size ? undefined : 'have different size options';
}

const refusal = (chainId: string, one: Member, other: Member, reason: string): FallchainError =>
  new FallchainError(
    'INVALID_CONFIG',
    `The embedding chain ${chainId} would mix vectors: ${one.route.name} and ${other.route.name} ${reason}. ` +
      'If their vectors are interchangeable, give every entry the same vectorSpace.',
  );

/** Keeps one embedding model, as its caller sees it, to one vector space for as long as it lives. */
export class VectorGuard<Target> {
  /** The chain to walk. It ignores a reload that would change the vector space. */
  readonly chain: Chain<Target>;
  readonly #source: Chain<Target>;
  readonly #factsOf: (route: Route<Target>) => VectorFacts;
  readonly #lengths = new Map<string, number>();
  #latest: ChainSpec;
  #usable: ChainSpec;
  #members: readonly Member[] = [];

  /** Throws unless all the routes that the chain can use, in any time slot, share a vector space. */
  constructor(chain: Chain<Target>, factsOf: (route: Route<Target>) => VectorFacts) {
    this.#source = chain;
    this.#factsOf = factsOf;
    this.#latest = chain.spec();
    this.#usable = this.#admit(this.#latest);
    this.chain = { ...chain, spec: () => this.#spec() };
  }

  /**
   * Call it in `observe`, with an answer's vector lengths. It throws `INVALID_OUTPUT` unless each equals the
   * chain's first. `size` is `sizeIn` of the call's own options, since a call may ask for another length.
   */
  assertLengths(route: Route<Target>, lengths: readonly number[], size = ''): void {
    const expected = this.#lengths.get(size) ?? this.#askedOfBackup(route, size) ?? lengths[0];
    if (expected === undefined) return;
    const odd = lengths.find((length) => length !== expected || length === 0);
    if (odd !== undefined) {
      const wanted = expected > 0 ? `, where the chain's have ${expected}` : '';
      throw new FallchainError('INVALID_OUTPUT', `${route.name} gave a vector of ${odd} numbers${wanted}.`);
    }
    if (this.#lengths.size < MOST_SIZES || size === '') this.#lengths.set(size, expected);
  }

  /** A backup that ignores the length which a call asks for must not set the chain's length. */
  #askedOfBackup(route: Route<Target>, size: string): number | undefined {
    const backup = this.#members.slice(1).find((member) => member.route.id === route.id);
    return backup?.size === '' && /^\d+$/.test(size) ? Number(size) : undefined;
  }

  #spec(): ChainSpec {
    const spec = this.#source.spec();
    if (spec === this.#latest) return this.#usable;
    this.#latest = spec;
    try {
      this.#usable = this.#admit(spec);
    } catch (error) {
      if (!FallchainError.isInstance(error)) throw error;
      this.#source.fallbacks.logger.error(`keeping the last good embedding chain. ${error.message}`);
    }
    return this.#usable;
  }

  #admit(spec: ChainSpec): ChainSpec {
    const members = allRoutes(this.#source.binder, spec).map((route): Member => {
      const { model = route.entry.model, isDeployment = false, settings } = this.#factsOf(route);
      return { route, model, isDeployment, size: sizeIn({ settings, options: route.entry.options }) };
    });
    for (const [at, one] of members.entries()) {
      for (const other of members.slice(at + 1)) {
        const reason = conflict(one, other);
        if (reason) throw refusal(spec.id, one, other, reason);
      }
    }
    const [before] = this.#members;
    const [after] = members;
    if (before && after && !this.#members.some((old) => members.some((each) => !conflict(old, each))))
      throw refusal(spec.id, before, after, `${conflict(before, after)}, before and after the reload`);
    if (after) this.#members = members;
    return spec;
  }
}
