import { WILDCARD } from '../config/entries.ts';
import { declaredLists } from '../config/lists.ts';
import type { Config, Entry } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { Fallbacks } from '../fallbacks.ts';
import { createRoute, type ModelFacts, type Route } from './route.ts';
import { buildRouteList, type RouteList } from './route-list.ts';
import {
  assertApplied,
  bindingError,
  ProviderKeys,
  type RouteRequest,
  routeRequestOf,
} from './route-request.ts';

export type ModelFactory<Model> = (model: string, route: RouteRequest) => Model;

/** By name, or a function that has a factory for any name. */
type Providers<Model> =
  Readonly<Record<string, ModelFactory<Model>>> | ((name: string) => ModelFactory<Model>);

/** How an adapter turns one of its host's models into what its attempts call. */
export type Adopt<Model, Target> = (model: Model, entry: Entry) => { target: Target; facts: ModelFacts };

/** Binds entries to one host's models, once each. */
export class Binder<Model, Target> {
  readonly #adopt: Adopt<Model, Target>;
  readonly #providers: Providers<Model>;
  readonly #routes = new WeakMap<Entry, Route<Target> | string>();
  readonly #keys = new ProviderKeys();
  readonly #routeLists = new WeakMap<readonly Entry[], RouteList<Target>>();

  constructor(adopt: Adopt<Model, Target>, providers: Providers<Model> = {}) {
    this.#adopt = adopt;
    this.#providers = providers;
  }

  routeList(entries: readonly Entry[]): RouteList<Target> {
    let routeList = this.#routeLists.get(entries);
    if (!routeList) {
      routeList = buildRouteList(entries, (entry) => this.#route(entry));
      this.#routeLists.set(entries, routeList);
    }
    return routeList;
  }

  /**
   * Binds all of a config now, so that a bad backup shows at start-up. The function returned gives the
   * latest config that this host could bind.
   */
  follow(fallbacks: Fallbacks): () => Config {
    let latest = fallbacks.config;
    let usable = this.#bindAll(latest);
    return () => {
      if (fallbacks.config === latest) return usable;
      latest = fallbacks.config;
      try {
        usable = this.#bindAll(latest);
      } catch (error) {
        if (!FallchainError.isInstance(error)) throw error;
        fallbacks.logger.error(`keeping the last good chains. ${error.message}`);
      }
      return usable;
    };
  }

  #bindAll(config: Config): Config {
    for (const entries of declaredLists(config)) this.routeList(entries);
    const { pin, fallbackProviders } = config.delegation ?? {};
    // A wildcard's model is not known until a child is dispatched, but its provider can be checked now.
    if (Array.isArray(fallbackProviders))
      for (const entry of fallbackProviders) if (entry.model === WILDCARD) this.#factoryFor(entry);
    if (pin?.provider && pin.model) this.routeList([{ ...pin, provider: pin.provider, model: pin.model }]);
    else if (pin?.provider) this.#factoryFor({ provider: pin.provider, model: WILDCARD });
    return config;
  }

  #route(entry: Entry): Route<Target> | string {
    let route = this.#routes.get(entry);
    if (!route) {
      route = entry.instance ? this.#adoptInstance(entry) : this.#build(entry);
      this.#routes.set(entry, route);
    }
    return route;
  }

  #adoptInstance(entry: Entry): Route<Target> {
    const { target, facts } = this.#adopt(entry.instance as Model, entry);
    return createRoute(entry, target, facts);
  }

  #factoryFor(entry: Entry): ModelFactory<Model> {
    if (typeof this.#providers === 'function') return this.#providers(entry.provider);
    const factory = Object.hasOwn(this.#providers, entry.provider) && this.#providers[entry.provider];
    if (factory) return factory;
    const given = Object.keys(this.#providers).join(', ') || 'none';
    throw bindingError(entry, `no provider is named "${entry.provider}". Providers given: ${given}.`);
  }

  #build(entry: Entry): Route<Target> | string {
    const factory = this.#factoryFor(entry);
    const request = routeRequestOf(entry);
    let adopted: ReturnType<Adopt<Model, Target>>;
    try {
      adopted = this.#adopt(factory(entry.model, request), entry);
    } catch (error) {
      if (FallchainError.isInstance(error)) throw error;
      if (entry.fromWildcard) return "not in the provider's catalog";
      const reason = error instanceof Error ? error.message : String(error);
      throw bindingError(entry, `its provider could not build the model: ${reason}`, error);
    }
    assertApplied(request, adopted.facts, factory.length >= 2);
    this.#keys.assertNotInherited(request, adopted.facts);
    return createRoute(entry, adopted.target, adopted.facts);
  }
}
