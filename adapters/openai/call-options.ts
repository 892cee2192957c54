import type { ClientOptions, OpenAI } from 'openai';
import { type Credentials, findCredentials, withoutCredentials } from '../../src/internal.ts';
import type { CallSettings } from '../arguments.ts';
import { headerRecord } from './headers.ts';
import type { FinalOptions } from './types.ts';

/** What `withOptions` can set on a fallback client, for each of its calls. */
export type CallDefaults = Pick<ClientOptions, 'timeout' | 'maxRetries' | 'defaultHeaders'>;

export interface Call extends CallSettings {
  readonly options: FinalOptions;
  readonly credentials: Credentials | undefined;
}

/** Request options for a fallback client, with `scope` and `credentialProvider` beside the client's own. */
export function callOptions({
  scope,
  credentialProvider,
  ...options
}: OpenAI.RequestOptions & CallSettings): OpenAI.RequestOptions & { fallchain: CallSettings } {
  return { ...options, fallchain: { scope, credentialProvider } };
}

export function readCall(given: FinalOptions & { fallchain?: CallSettings }, defaults: CallDefaults): Call {
  const { fallchain, ...options } = given;
  if (defaults.timeout !== undefined) options.timeout ??= defaults.timeout;
  if (defaults.maxRetries !== undefined) options.maxRetries ??= defaults.maxRetries;
  if (options.headers || defaults.defaultHeaders) {
    options.headers = { ...headerRecord(defaults.defaultHeaders), ...headerRecord(options.headers) };
  }
  const { headers, query } = options;
  const credentialProvider = fallchain?.credentialProvider;
  const credentials =
    headers || query ? findCredentials({ ...query, ...headers }, credentialProvider) : undefined;
  return { options, credentials, credentialProvider, scope: fallchain?.scope };
}

/** The call's options, for a provider that its credentials do not belong to. */
export function withoutCallCredentials({ options, credentials }: Call): FinalOptions {
  if (!credentials) return options;
  return {
    ...options,
    headers: withoutCredentials(headerRecord(options.headers)),
    query: options.query && withoutCredentials({ ...options.query }),
  };
}
