import type { OpenAI } from 'openai';
import { FallchainError } from '../../src/index.ts';
import { CHAIN_PROVIDER, isCredential, isShareable, type Route } from '../../src/internal.ts';
import { isSecretName, needsBodyCredentials, withoutBodyCredentials } from '../body-credentials.ts';
import type { Routed } from './api-promise.ts';
import { type Call, permittedOptions } from './call-options.ts';
import { fieldsOf, formOf } from './forms.ts';
import { withoutStamps } from './history/direct.ts';
import { send, withUploadModel } from './internals.ts';
import type { Providers } from './providers.ts';
import type { Body, FinalOptions } from './types.ts';

// Calls that go to one provider, with no fallback.

export interface Source {
  readonly provider: string;
  readonly client: OpenAI;
  /** The provider that the call's headers are presumed to be for, if the call does not say. */
  readonly presumed?: string | undefined;
}

/** The query parameters of the calls about a stored response, and of every list. */
const API_PARAMETER = /^(?:after|before|include|include_obfuscation|limit|order|starting_after|stream)$/;

/** The provider for a call that names none. */
export function defaultSource(providers: Providers, what: string, model = ''): Source {
  const { defaultProvider: provider } = providers.options;
  if (provider !== undefined) return { provider, client: providers.client(provider, model) };
  throw new FallchainError(
    'NO_ROUTE_FITS',
    `${what} names no chain or provider. Write a model as "${CHAIN_PROVIDER}/<id>" or "provider/model", or give ` +
      `fallbackClient a defaultProvider. Providers given: ${providers.names()}.`,
  );
}

/** The provider that a call's headers were written for, if it or its `fallbacks` says. */
export const ownerOf = (providers: Providers, call: Call): string | undefined =>
  call.credentialProvider ?? providers.fallbacks.options.credentialProvider;

function sharesOrigin(providers: Providers, owner: string, { client }: Source): boolean {
  const origin = URL.parse(client.baseURL)?.origin;
  const isOwners = ({ entry, site }: Route<OpenAI>): boolean => entry.provider === owner && site === origin;
  return origin !== undefined && providers.routes().some(isOwners);
}

function logWithheld({ fallbacks }: Providers, name: string, { provider }: Source): void {
  if (fallbacks.memory.newlyWithheld([name]).length === 0) return;
  const text = `not sending ${JSON.stringify(name.slice(0, 100))} to ${provider}, which is at another origin`;
  fallbacks.logger.info(`${text}; list in sharedHeaders what may go there`);
}

/** The options of a call that goes to one provider. What was written for another stays behind. */
export function directOptions(providers: Providers, source: Source, call: Call): FinalOptions {
  const { options } = call;
  const owner = ownerOf(providers, call) ?? source.presumed ?? source.provider;
  if (owner === source.provider || !(options.headers || options.query || options.fetchOptions))
    return options;
  const shared = call.policy?.sharedHeaders ?? providers.fallbacks.config.policy.sharedHeaders;
  const isNear = sharesOrigin(providers, owner, source);
  return permittedOptions(options, isNear, (fields) => {
    // The client puts the arguments of a GET method in the query, and dropping a filter would change the result.
    const isArgument = (name: string): boolean =>
      fields === options.query &&
      options.method === 'get' &&
      (source.presumed === undefined ? !isSecretName(name) : API_PARAMETER.test(name));
    const permitted = Object.entries(fields).filter(([name]) => {
      if (isCredential(name)) return false;
      if (isNear || isShareable(name, shared) || isArgument(name)) return true;
      logWithheld(providers, name, source);
      return false;
    });
    return Object.fromEntries(permitted);
  });
}

/** A body is written for the provider that its model names, unless the call itself says otherwise. */
function directBody(
  providers: Providers,
  source: Source,
  { credentialProvider: owner }: Call,
  body: Body,
): Body {
  if (owner === undefined || owner === source.provider || sharesOrigin(providers, owner, source)) return body;
  if (!needsBodyCredentials(body)) return withoutBodyCredentials(body);
  const message = `This call needs a credential in its body that is for ${owner}, so it cannot go to ${source.provider}.`;
  throw new FallchainError('NO_ROUTE_FITS', message);
}

/** `model` is the name without its provider, or empty if the call names none. */
export function sendDirect(providers: Providers, source: Source, call: Call, model: string): Routed {
  let options = directOptions(providers, source, call);
  if (model && options.body instanceof FormData) {
    const fields = directBody(providers, source, call, { ...fieldsOf(options.body), model });
    options = withUploadModel({ ...options, body: formOf(fields) }, model);
  } else if (model && !(options.body instanceof ReadableStream)) {
    options = { ...options, body: directBody(providers, source, call, { ...(options.body as Body), model }) };
  }
  const reply = send(source.client, withoutStamps(options));
  return { reply: () => reply, raw: () => reply.asResponse() };
}
