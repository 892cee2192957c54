import { allRoutes, type Chain, type ChainSpec } from '../../src/internal.ts';
import type { AnyModel, Member } from './types.ts';

type UrlPatterns = Record<string, RegExp[]>;

export type ModelChain = Chain<Member>;

async function sharedPatterns(members: readonly Member[]): Promise<UrlPatterns> {
  const [first = {}, ...others] = await Promise.all(members.map(({ model }) => model.supportedUrls));
  const isShared = (mediaType: string, pattern: RegExp): boolean =>
    others.every((other) => other?.[mediaType]?.some((theirs) => String(theirs) === String(pattern)));
  const shared = Object.entries(first).map(([mediaType, patterns]): [string, RegExp[]] => [
    mediaType,
    patterns.filter((pattern) => isShared(mediaType, pattern)),
  ]);
  return Object.fromEntries(shared.filter(([, patterns]) => patterns.length > 0));
}

/**
 * A chain's `supportedUrls`: only the URLs that every member can fetch, so that the SDK downloads the rest.
 * It is also the one object that survives `wrapLanguageModel`, which is how a wrapper's chain is found again.
 */
export class ChainHandle implements PromiseLike<UrlPatterns> {
  readonly #chain: ModelChain;
  #cached: { spec: ChainSpec; patterns: Promise<UrlPatterns> } | undefined;

  constructor(chain: ModelChain) {
    this.#chain = chain;
  }

  static chainOf({ supportedUrls }: AnyModel): ModelChain | undefined {
    return supportedUrls instanceof ChainHandle ? supportedUrls.#chain : undefined;
  }

  // biome-ignore lint/suspicious/noThenProperty: the SDK awaits it on each call, which lets it follow a reload
  then<A = UrlPatterns, B = never>(
    onFulfilled?: ((patterns: UrlPatterns) => A | PromiseLike<A>) | null,
    onRejected?: ((reason: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    const spec = this.#chain.spec();
    if (this.#cached?.spec !== spec) {
      const members = allRoutes(this.#chain.binder, spec).map((route) => route.target);
      this.#cached = { spec, patterns: sharedPatterns(members).catch(() => ({})) };
    }
    return this.#cached.patterns.then(onFulfilled, onRejected);
  }
}
