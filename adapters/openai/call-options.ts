import type { ClientOptions, OpenAI } from 'openai';
import { type Credentials, findCredentials } from '../../src/internal.ts';
import { type CallSettings, callSettingsOf, type ReadSettings } from '../arguments.ts';
import { headerRecord } from './headers.ts';
import type { FinalOptions, Reply } from './types.ts';

/** What `withOptions` can set on a fallback client, for each of its calls. */
export type CallDefaults = Pick<ClientOptions, 'timeout' | 'maxRetries' | 'defaultHeaders'>;

export interface Call extends ReadSettings {
  /** Its headers, if it has any, are a record by lower-case name. */
  readonly options: FinalOptions;
  readonly credentials: Credentials | undefined;
  /** On a call by `.parse()`: throws if its validator refuses this answer. */
  readonly parse?: ((reply: Reply) => unknown) | undefined;
}

/** The client's own request options. Any other key is taken for a setting, so that a misspelt one is refused. */
const CLIENT_OPTIONS =
  /^(?:__\w+|on[A-Z]\w+|method|path|query|body|headers|maxRetries|stream|timeout|fetchOptions|signal|idempotencyKey|defaultBaseURL|parseAs|maxChatCompletions|afterCompletion)$/;

/** Request options for a fallback client, with fallchain's settings beside the client's own. */
export function callOptions(
  given: OpenAI.RequestOptions & CallSettings,
): OpenAI.RequestOptions & { fallchain: CallSettings } {
  const entries = Object.entries(given);
  const fallchain = Object.fromEntries(entries.filter(([name]) => !CLIENT_OPTIONS.test(name)));
  callSettingsOf(fallchain);
  return { ...Object.fromEntries(entries.filter(([name]) => CLIENT_OPTIONS.test(name))), fallchain };
}

export function readCall(
  given: FinalOptions & { fallchain?: CallSettings },
  defaults: CallDefaults,
  parse?: Call['parse'],
): Call {
  const { fallchain, ...options } = given;
  if (defaults.timeout !== undefined) options.timeout ??= defaults.timeout;
  if (defaults.maxRetries !== undefined) options.maxRetries ??= defaults.maxRetries;
  if (options.headers || defaults.defaultHeaders) {
    options.headers = { ...headerRecord(defaults.defaultHeaders), ...headerRecord(options.headers) };
  }
  const { headers, query } = options;
  const settings = callSettingsOf(fallchain);
  const credentials =
    headers || query ? findCredentials({ ...query, ...headers }, settings?.credentialProvider) : undefined;
  return { ...settings, options, credentials, parse };
}

type Fields = Readonly<Record<string, unknown>>;

/** The call's options, with only the headers and query parameters that `permitted` lets through. */
export function permittedOptions(
  options: FinalOptions,
  sharesOrigin: boolean,
  permitted: (fields: Fields) => Fields,
): FinalOptions {
  const { headers, query, fetchOptions } = options;
  const sent = { ...options };
  if (headers) sent.headers = permitted(headers as Fields) as FinalOptions['headers'];
  if (query) sent.query = permitted(query as Fields);
  if (sharesOrigin) return sent;
  // `fetchOptions.headers` would replace this route's headers, and `defaultBaseURL` could send its key elsewhere.
  if (fetchOptions && 'headers' in fetchOptions) {
    const { headers: _replacing, ...rest } = fetchOptions;
    sent.fetchOptions = rest;
  }
  if (options.defaultBaseURL) sent.defaultBaseURL = undefined;
  return sent;
}
