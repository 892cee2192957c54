import type { LlmResolvedModelInfo, LlmRuntime } from '@deepseek-ai/dsh-llm';
import type { RouteSource } from '../../src/chains/chain.ts';
import { undispatchable } from '../../src/chains/route-list.ts';
import { resolveWildcards, routeLabel, routeName } from '../../src/config/entries.ts';
import { entryLists } from '../../src/config/lists.ts';
import type { Candidate, ChainConfig, Entry } from '../../src/index.ts';
import { buildRouteList, createRoute, type RouteList } from '../../src/internal.ts';

/** A backup whose catalog hangs must not hold up the primary for long. */
const LONGEST_LOOKUP_MS = 2_000;
const FAILED_LOOKUP_KEPT_MS = 30_000;

const NOT_LISTED = "not in the provider's catalog";
/** The look-up failures after which a call would fail too, before any request. */
const CERTAIN_MISSES: ReadonlyMap<unknown, string> = new Map([
  ['NO_ADAPTER', 'dsh has no such provider'],
  ['UNKNOWN_MODEL', NOT_LISTED],
]);

/** What dsh knows of a route's model. Undefined if its catalog failed, in which case the route is tried. */
export type ModelInfo = LlmResolvedModelInfo | undefined;

/** A string is the reason that the entry cannot be called. */
type Lookup = ModelInfo | string;

/** One chain's entries and slots, bound to the catalog as it was at one moment. */
export interface BoundChain extends RouteSource<ModelInfo> {
  readonly routeLists: readonly RouteList<ModelInfo>[];
  /** The exact entries that dsh cannot call. These get a warning, whereas a wildcard may well find nothing. */
  readonly unknown: readonly Candidate[];
}

interface Cached {
  bound: BoundChain | Promise<BoundChain>;
  expiresAt?: number;
}

const lookupKey = (entry: Entry): string => `${entry.fromWildcard ? '*' : '='}${routeName(entry)}`;

/** Looks each chain up in dsh's catalog once, and again after the catalog has changed. */
export class Catalog {
  readonly #llm: LlmRuntime;
  #chains = new WeakMap<ChainConfig, Cached>();

  constructor(llm: LlmRuntime) {
    this.#llm = llm;
  }

  forget(): void {
    this.#chains = new WeakMap();
  }

  bind(chain: ChainConfig): BoundChain | Promise<BoundChain> {
    const cached = this.#chains.get(chain);
    if (cached && (cached.expiresAt === undefined || Date.now() < cached.expiresAt)) return cached.bound;
    const lookup = this.#lookUpAll(chain).then((models) => {
      const hasMiss = [...models.values()].some((found) => typeof found !== 'object');
      if (hasMiss) fresh.expiresAt = Date.now() + FAILED_LOOKUP_KEPT_MS;
      fresh.bound = bindChain(chain, models);
      return fresh.bound;
    });
    // Only the first look-up is waited for, or a hanging catalog would slow a call every half minute.
    const fresh: Cached = { bound: cached?.bound ?? lookup };
    this.#chains.set(chain, fresh);
    return fresh.bound;
  }

  async #lookUpAll(chain: ChainConfig): Promise<Map<string, Lookup>> {
    const entries = entryLists(chain)
      .flatMap(resolveWildcards)
      .filter((entry) => !undispatchable(entry));
    const wanted = new Map(entries.map((entry) => [lookupKey(entry), entry]));
    const { promise: tooLate, resolve } = Promise.withResolvers<undefined>();
    const timer = setTimeout(() => resolve(undefined), LONGEST_LOOKUP_MS);
    const found = await Promise.all(
      [...wanted].map(async ([key, entry]) => {
        const lookup = this.#lookUp(entry).catch((error) => CERTAIN_MISSES.get(error?.code));
        return [key, await Promise.race([lookup, tooLate])] as const;
      }),
    );
    clearTimeout(timer);
    return new Map(found);
  }

  async #lookUp({ provider, model, fromWildcard }: Entry): Promise<Lookup> {
    // Some providers resolve any name at all, so a wildcard has to be in the list.
    if (fromWildcard && !(await this.#llm.listModels(provider)).some(({ id }) => id === model))
      return NOT_LISTED;
    return this.#llm.resolveModelInfo(provider, model);
  }
}

function bindChain(chain: ChainConfig, models: ReadonlyMap<string, Lookup>): BoundChain {
  const unknown = new Map<string, Candidate>();
  const build = (entries: readonly Entry[]): RouteList<ModelInfo> =>
    buildRouteList(entries, (entry) => {
      const found = models.get(lookupKey(entry)) ?? (entry.fromWildcard ? NOT_LISTED : undefined);
      if (typeof found !== 'string') {
        return createRoute(entry, found, {
          contextWindow: found?.context?.contextWindow,
          maxOutputTokens: found?.defaultMaxTokens,
        });
      }
      const route = routeLabel(entry);
      if (!entry.fromWildcard) unknown.set(route, { route, skipped: found });
      return found;
    });
  const routeLists = new Map(entryLists(chain).map((entries) => [entries, build(entries)]));
  return {
    routeLists: [...routeLists.values()],
    unknown: [...unknown.values()],
    routeList: (entries) => routeLists.get(entries) ?? build(entries),
  };
}
