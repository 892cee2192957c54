import type { OpenAI } from 'openai';
import QuickLRU from 'quick-lru';
import {
  type Config,
  type Entry,
  type Fallbacks,
  FallchainError,
  type RouteRequest,
} from '../../src/index.ts';
import {
  allRoutes,
  Binder,
  bindingError,
  type Chain,
  type ModelFactory,
  namedChain,
  type Route,
} from '../../src/internal.ts';
import { FixedDeployments } from './azure.ts';
import { assertNoLeak } from './environment.ts';
import { adoptClient, assertClient, freshClient, type Transport } from './member.ts';

/** A complete client, or a function that builds one for a route. */
export type ProviderInput = OpenAI | ModelFactory<OpenAI>;

export interface FallbackClientOptions extends Transport {
  /** Takes bare model names, and the endpoints that name no model. */
  defaultProvider?: string;
  /** Providers whose clients may send OPENAI_API_KEY and related variables to a custom base URL, such as your proxy. */
  trustedProviders?: readonly string[];
}

const OPTION_NAMES = ['defaultProvider', 'trustedProviders', 'fetch', 'fetchOptions', 'timeout'];
const MOST_DIRECT_ROUTES = 1000;

function assertOptions(options: FallbackClientOptions): void {
  const unknown = Object.keys(options).find((name) => !OPTION_NAMES.includes(name));
  if (unknown !== undefined) {
    const message = `fallbackClient has no option "${unknown}". It takes ${OPTION_NAMES.join(', ')}.`;
    throw new FallchainError('INVALID_CONFIG', message);
  }
  if (!Array.isArray(options.trustedProviders ?? [])) {
    throw new FallchainError('INVALID_CONFIG', 'trustedProviders must be a list of provider names.');
  }
}

/** Finds the client for each route: one given in code, or else one built from the config. */
export class Providers {
  readonly fallbacks: Fallbacks;
  readonly options: FallbackClientOptions;
  readonly #given: Map<string, ProviderInput>;
  readonly #binder: Binder<OpenAI, OpenAI>;
  readonly #config: () => Config;
  readonly #direct = new WeakMap<Config, QuickLRU<string, OpenAI>>();
  readonly #deployments = new FixedDeployments();
  /** Set while a direct call's client is built. That uses the last config that could be bound, not the newest. */
  #binding: Config | undefined;

  constructor(
    fallbacks: Fallbacks,
    given: Readonly<Record<string, ProviderInput>>,
    options: FallbackClientOptions,
  ) {
    assertOptions(options);
    this.fallbacks = fallbacks;
    this.options = options;
    this.#given = new Map(Object.entries(given).filter(([, provider]) => provider));
    for (const [name, provider] of this.#given)
      if (typeof provider !== 'function') this.#check(name, provider);
    // One factory stands for every name, since a reload or an entry's own baseUrl can bring a new one.
    const factory: ModelFactory<OpenAI> = (model, route) => {
      const client = this.#build(model, route);
      if (!this.#binding) this.#deployments.claim(fallbacks.config, route, client);
      return client;
    };
    const anyName = { get: () => factory, getOwnPropertyDescriptor: () => ({ configurable: true }) };
    this.#binder = new Binder(adoptClient, new Proxy({}, anyName));
    this.#config = this.#binder.follow(fallbacks);
    const { defaultProvider, trustedProviders = [] } = options;
    const unknown = [defaultProvider, ...trustedProviders].find(
      (name) => name !== undefined && !this.has(name),
    );
    if (unknown !== undefined)
      throw new FallchainError('INVALID_CONFIG', `fallbackClient: ${this.#unknown(unknown)}`);
    if (defaultProvider !== undefined && !this.#given.has(defaultProvider)) this.client(defaultProvider, '');
  }

  chain(id: string): Chain<OpenAI> {
    return namedChain(this.fallbacks, this.#binder, this.#config, id);
  }

  chains(): Chain<OpenAI>[] {
    return this.#config().chains.map(({ id }) => this.chain(id));
  }

  routes(): Route<OpenAI>[] {
    return this.#config().chains.flatMap((chain) => allRoutes(this.#binder, chain));
  }

  has(provider: string): boolean {
    return this.#given.has(provider) || Object.hasOwn(this.#config().providers, provider);
  }

  names(): string {
    const declared = Object.keys((this.#binding ?? this.fallbacks.config).providers);
    return [...new Set([...this.#given.keys(), ...declared])].join(', ') || 'none';
  }

  /** The client for a call outside any chain. `model` is empty if the call names none. */
  client(provider: string, model: string): OpenAI {
    const given = this.#given.get(provider);
    if (typeof given === 'object') return given;
    const config = this.#config();
    const clients = this.#direct.get(config) ?? new QuickLRU({ maxSize: MOST_DIRECT_ROUTES });
    const key = `${provider}/${model}`;
    let client = clients.get(key);
    if (!client) {
      this.#binding = config;
      try {
        client = this.#bind({ provider, model });
      } finally {
        this.#binding = undefined;
      }
      this.#direct.set(config, clients.set(key, client));
    }
    return client;
  }

  #bind(entry: Entry): OpenAI {
    const { routes, excluded } = this.#binder.routeList([entry]);
    if (!routes[0]) throw bindingError(entry, `${excluded[0]?.skipped}.`);
    return routes[0].target;
  }

  #build(model: string, route: RouteRequest): OpenAI {
    const { provider, baseUrl, apiKey } = route;
    const given = this.#given.get(provider);
    if (given) {
      const client = typeof given === 'function' ? given(model, route) : given;
      const appliesRoute = typeof given === 'function' && given.length >= 2;
      if (apiKey === undefined || appliesRoute) return this.#check(provider, client, apiKey);
      assertClient(provider, client);
      return freshClient(baseUrl ?? client.baseURL, apiKey, this.options, client);
    }
    if (baseUrl !== undefined && apiKey !== undefined) return freshClient(baseUrl, apiKey, this.options);
    const { providers } = this.#binding ?? this.fallbacks.config;
    const declared = Object.hasOwn(providers, provider) ? providers[provider] : undefined;
    if (!declared) throw bindingError(route, this.#unknown(provider));
    // Bound as an entry with its own baseUrl, so that its key is read by the same rules.
    return this.#bind({ provider, model, ...(apiKey ? { baseUrl: declared.baseUrl, apiKey } : declared) });
  }

  #check(provider: string, client: unknown, entryKey?: string): OpenAI {
    assertClient(provider, client);
    if (!this.options.trustedProviders?.includes(provider)) assertNoLeak(provider, client, entryKey);
    return client;
  }

  #unknown(provider: string): string {
    return `no provider is named "${provider}". Providers given: ${this.names()}.`;
  }
}
