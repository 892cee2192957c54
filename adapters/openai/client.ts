import { type APIPromise, type ClientOptions, OpenAI } from 'openai';
import type { AbstractPage, PagePromise } from 'openai/core/pagination';
import { type Fallbacks, FallchainError } from '../../src/index.ts';
import { NO_KEY } from '../../src/internal.ts';
import { assertFallbacks } from '../arguments.ts';
import { apiPromise, type Pending } from './api-promise.ts';
import { type CallDefaults, readCall } from './call-options.ts';
import { defaultSource, directOptions } from './direct.ts';
import { dispatch } from './dispatch.ts';
import { checkEmbeddingChains } from './embeddings.ts';
import { NOTHING_INHERITED } from './environment.ts';
import { followHelpers } from './helpers.ts';
import { dropDefaultHeaders, warnIfInternalsChanged } from './internals.ts';
import { type FallbackClientOptions, type ProviderInput, Providers } from './providers.ts';
import { storedResponseIn } from './stored-response.ts';
import type { FinalOptions } from './types.ts';

const CALL_DEFAULTS = ['timeout', 'maxRetries', 'defaultHeaders'];

function refuseConnection(): never {
  throw new FallchainError(
    'NO_ROUTE_FITS',
    "A fallback client has no address or key of its own. For Realtime and WebSockets, use a provider's client.",
  );
}

/** A client that sends nothing itself: each request goes through a provider's own client. */
class FallbackClient extends OpenAI {
  readonly #providers: Providers;
  readonly #defaults: CallDefaults;

  constructor(providers: Providers, defaults: CallDefaults) {
    super({
      ...NOTHING_INHERITED,
      apiKey: NO_KEY,
      baseURL: 'https://fallchain.invalid/v1',
      fetch: refuseConnection,
      dangerouslyAllowBrowser: true,
      timeout: defaults.timeout,
      maxRetries: defaults.maxRetries,
    });
    this.#providers = providers;
    this.#defaults = defaults;
    warnIfInternalsChanged(this, providers.fallbacks.logger);
    dropDefaultHeaders(this);
    followHelpers(this);
  }

  override request<Data>(options: FinalOptions | Promise<FinalOptions>): APIPromise<Data> {
    const pending: Pending = {
      routed: Promise.resolve(options).then((given) =>
        dispatch(this.#providers, readCall(given, this.#defaults, pending.parse)),
      ),
    };
    return apiPromise(this, pending);
  }

  override requestAPIList: OpenAI['requestAPIList'] = (page, options) => this.#list('', page, options);

  /** The options may be a promise, so only here is the path known in time to pick a client. */
  override getAPIList: OpenAI['getAPIList'] = (path, page, options) =>
    this.#list(
      path,
      page,
      Promise.resolve(options).then((given) => ({ method: 'get', path, ...given })),
    );

  #list<Item, Page extends AbstractPage<Item>>(
    path: string,
    page: new (...args: ConstructorParameters<typeof AbstractPage>) => Page,
    options: FinalOptions | Promise<FinalOptions>,
  ): PagePromise<Page, Item> {
    try {
      const stored = storedResponseIn(this.#providers, path);
      const source = stored?.holders[0] ?? defaultSource(this.#providers, 'A call for a list');
      const sent = Promise.resolve(options).then((given) => {
        const call = readCall({ ...given, path: stored?.path ?? given.path }, this.#defaults);
        return directOptions(this.#providers, source, call);
      });
      return source.client.requestAPIList(page, sent);
    } catch (error) {
      return super.requestAPIList(
        page,
        Promise.resolve(options).then(() => Promise.reject(error)),
      );
    }
  }

  override withOptions(options: Partial<ClientOptions>): this {
    const refused = Object.entries(options).find(
      ([name, value]) => value !== undefined && !CALL_DEFAULTS.includes(name),
    );
    if (refused) {
      throw new FallchainError(
        'INVALID_CONFIG',
        `withOptions on a fallback client takes ${CALL_DEFAULTS.join(', ')}. Set "${refused[0]}" on a provider's own client.`,
      );
    }
    return new FallbackClient(this.#providers, { ...this.#defaults, ...options }) as this;
  }

  override buildURL(): never {
    return refuseConnection();
  }
}

/**
 * An `OpenAI` client on which the model `FallbacksChain/<id>` walks that chain, and `provider/model` goes
 * straight to that provider. Every chain is bound now, so that a bad entry fails at start-up.
 */
export function fallbackClient(
  fallbacks: Fallbacks,
  providers: Readonly<Record<string, ProviderInput>> = {},
  options: FallbackClientOptions = {},
): OpenAI {
  assertFallbacks(fallbacks, 'fallbackClient');
  const bound = new Providers(fallbacks, providers, options);
  checkEmbeddingChains(bound);
  return new FallbackClient(bound, {});
}
