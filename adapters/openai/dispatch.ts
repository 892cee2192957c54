import type { OpenAI } from 'openai';
import { attemptsOf, FallchainError } from '../../src/index.ts';
import { CHAIN_PROVIDER, walkCall } from '../../src/internal.ts';
import type { Routed } from './api-promise.ts';
import { type Call, withoutCallCredentials } from './call-options.ts';
import { chat } from './chat.ts';
import { callersError } from './errors.ts';
import { noteHelperAttempts } from './helper-attempts.ts';
import { type StoredResponse, storedResponseIn, withoutStamps } from './history/direct.ts';
import { stampIds } from './history/responses.ts';
import type { Providers } from './providers.ts';
import { rawResponse } from './raw-response.ts';
import { PlainRequest, send } from './request.ts';
import { responses } from './responses.ts';
import { walkStream } from './stream.ts';
import { ChunksRequest } from './stream-request.ts';
import type { Api, Body, FinalOptions, Reply } from './types.ts';

const CHAIN_PREFIX = `${CHAIN_PROVIDER}/`;
const APIS = new Map<string, Api>([
  ['/chat/completions', chat],
  ['/responses', responses],
]);

function modelOf({ body }: FinalOptions): string {
  const model = body instanceof FormData ? body.get('model') : (body as Body | undefined)?.model;
  return typeof model === 'string' ? model : '';
}

function withModel(options: FinalOptions, model: string): FinalOptions {
  const { body, __metadata } = options;
  if (!(body instanceof FormData)) return { ...options, body: { ...(body as Body), model } };
  body.set('model', model);
  // Azure takes an upload's deployment from the metadata.
  return { ...options, __metadata: { ...__metadata, model } };
}

async function walkChain(providers: Providers, chainId: string, call: Call): Promise<Routed> {
  const { path, body, signal } = call.options;
  const api = APIS.get(path);
  if (!api) {
    const message = `A chain serves chat completions and Responses, not ${path}. Name a model as "provider/model".`;
    throw new FallchainError('NO_ROUTE_FITS', message);
  }
  const chain = providers.chain(chainId);
  let reply: Reply;
  try {
    if ((body as Body).stream === true) {
      reply = await walkStream(chain, new ChunksRequest(api, call));
    } else {
      const { result, attempts } = await walkCall(chain, new PlainRequest(api, call));
      reply = { data: result.data, props: result.props, attempts };
    }
  } catch (error) {
    noteHelperAttempts(signal, attemptsOf(error));
    throw callersError(error, signal);
  }
  noteHelperAttempts(signal, reply.attempts ?? []);
  let response: Response | undefined;
  return { reply, raw: () => (response ??= rawResponse(api, reply)) };
}

/** The provider for a call that names none. */
function defaultProvider(providers: Providers, what: string): string {
  const { defaultProvider: name } = providers.options;
  if (name !== undefined) return name;
  throw new FallchainError(
    'NO_ROUTE_FITS',
    `${what} names no chain or provider. Write a model as "${CHAIN_PREFIX}<id>" or "provider/model", or give ` +
      `fallbackClient a defaultProvider. Providers given: ${providers.names()}.`,
  );
}

/** The options of a call that goes to one provider. Credentials said to be another's stay behind. */
export function directOptions(providers: Providers, provider: string, call: Call): FinalOptions {
  const owner = call.credentialProvider ?? providers.fallbacks.options.credentialProvider ?? provider;
  return owner === provider ? call.options : withoutCallCredentials(call);
}

function sendDirect(client: OpenAI, options: FinalOptions): Routed {
  const reply = send(client, withoutStamps(options));
  return { reply, raw: () => reply.asResponse() };
}

type Source = NonNullable<StoredResponse['holder']>;

function defaultSource(providers: Providers, what: string): Source {
  const provider = defaultProvider(providers, what);
  return { provider, client: providers.client(provider, '') };
}

const holderOf = (providers: Providers, { holder }: StoredResponse): Source =>
  holder ?? defaultSource(providers, 'A response whose route is in no chain');

/** Who answers a call for a list, and at which path. */
export function listSource(providers: Providers, path: string): Source & { path: string } {
  const stored = storedResponseIn(providers, path);
  if (!stored) return { ...defaultSource(providers, 'A call for a list'), path };
  return { ...holderOf(providers, stored), path: stored.path };
}

/** The answer keeps its stamps, so that polling by its id goes on reaching the provider that holds it. */
function sendToHolder(providers: Providers, call: Call, stored: StoredResponse): Routed {
  const { stamp, path } = stored;
  const { provider, client } = holderOf(providers, stored);
  const reply = send(client, { ...directOptions(providers, provider, call), path })._thenUnwrap((answer) => {
    if ((answer.data as Body | undefined)?.object === 'response') stampIds(answer.data as object, stamp);
    return answer;
  });
  return { reply, raw: () => reply.asResponse() };
}

/** Sends a request where its model says: down a chain, to one provider, or to the default provider. */
export function dispatch(providers: Providers, call: Call): Routed | Promise<Routed> {
  const written = modelOf(call.options);
  if (written.startsWith(CHAIN_PREFIX)) return walkChain(providers, written.slice(CHAIN_PREFIX.length), call);
  const stored = storedResponseIn(providers, call.options.path);
  if (stored) return sendToHolder(providers, call, stored);
  const slash = written.indexOf('/');
  const named = slash > 0 && providers.has(written.slice(0, slash));
  const provider = named
    ? written.slice(0, slash)
    : defaultProvider(
        providers,
        written ? `The model ${JSON.stringify(written)}` : `The call to ${call.options.path}`,
      );
  const model = named ? written.slice(slash + 1) : written;
  const options = directOptions(providers, provider, call);
  return sendDirect(providers.client(provider, model), named ? withModel(options, model) : options);
}
