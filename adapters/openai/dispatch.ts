import { attemptsOf, FallchainError } from '../../src/index.ts';
import { CHAIN_PROVIDER, walkCall } from '../../src/internal.ts';
import type { Routed } from './api-promise.ts';
import type { Call } from './call-options.ts';
import { chat } from './chat/api.ts';
import { defaultSource, sendDirect } from './direct.ts';
import { EmbeddingRequest, guardFor } from './embeddings.ts';
import { callersError } from './errors.ts';
import { isStreamedForm, withBufferedForm } from './forms.ts';
import { noteHelperCall } from './helpers.ts';
import { uploadModel } from './internals.ts';
import { embeddings, images, SpeechRequest, speech, transcription } from './media.ts';
import { PlainRequest } from './plain-request.ts';
import type { Providers } from './providers.ts';
import { rawResponse } from './raw-response.ts';
import { asksForStream, bodyOf } from './request.ts';
import { inputTokens, responses } from './responses/api.ts';
import { answerFromStore, withResumedTurns } from './responses/resumed.ts';
import { sendToHolder, storedResponseIn } from './stored-response.ts';
import { walkStream } from './stream.ts';
import { ChunksRequest } from './stream-request.ts';
import type { Api, Body, FinalOptions, Reply } from './types.ts';

const CHAIN_PREFIX = `${CHAIN_PROVIDER}/`;
const APIS = new Map<string, Api>([
  ['/chat/completions', chat],
  ['/responses', responses],
  ['/responses/compact', responses],
  ['/responses/input_tokens', inputTokens],
  ['/embeddings', embeddings],
  ['/images/generations', images],
  ['/images/edits', images],
  ['/images/variations', images],
  ['/audio/speech', speech],
  ['/audio/transcriptions', transcription],
  ['/audio/translations', transcription],
]);

function modelOf(options: FinalOptions): string {
  const { body } = options;
  const model =
    body instanceof FormData
      ? body.get('model')
      : ((body as Body | undefined)?.model ?? uploadModel(options));
  return typeof model === 'string' ? model : '';
}

async function walk(providers: Providers, chainId: string, api: Api, call: Call): Promise<Reply> {
  const guard = api === embeddings ? guardFor(providers, chainId) : undefined;
  const chain = guard?.chain ?? providers.chain(chainId);
  if (api === speech) return walkStream(chain, new SpeechRequest(api, call, chain));
  if (!guard && asksForStream(bodyOf(call.options)))
    return walkStream(chain, new ChunksRequest(api, call, chain));
  const request = guard ? new EmbeddingRequest(call, guard) : new PlainRequest(api, call, chain);
  const served = await walkCall(chain, request);
  return { data: served.result.data, props: served.result.props, served };
}

/** Many servers have no compaction or token count, and their 404 must not bench them for answers. */
const scoped = (call: Call, endpoint: string): Call =>
  endpoint.startsWith('/responses/') ? { ...call, scope: `${call.scope ?? ''}${endpoint}` } : call;

async function walkChain(providers: Providers, chainId: string, call: Call): Promise<Routed> {
  const { path, signal } = call.options;
  // The client's `beta` methods put a query in the path.
  const [endpoint = ''] = path.split('?');
  const api = APIS.get(endpoint);
  if (!api) {
    const message =
      `A chain serves chat completions, Responses, embeddings, images and audio, not ${path}. ` +
      'Name a model as "provider/model".';
    throw new FallchainError('NO_ROUTE_FITS', message);
  }
  let reply: Reply;
  try {
    reply = await walk(providers, chainId, api, scoped(call, endpoint));
  } catch (error) {
    noteHelperCall(signal, attemptsOf(error));
    throw callersError(error, signal);
  }
  noteHelperCall(signal, reply.served?.attempts ?? [], reply.served);
  let response: Response | undefined;
  const raw = (): Response => (response ??= rawResponse(api, reply));
  return { reply: api === speech ? { ...reply, data: raw() } : reply, raw };
}

function providerIn(providers: Providers, written: string): string | undefined {
  const provider = written.slice(0, Math.max(0, written.indexOf('/')));
  return provider && (provider === CHAIN_PROVIDER || providers.has(provider)) ? provider : undefined;
}

/** The model is a field of the form, so a streamed upload is buffered unless its model needs no change. */
function mustBuffer(providers: Providers, options: FinalOptions): boolean {
  if (!isStreamedForm(options)) return false;
  const written = modelOf(options);
  return written ? providerIn(providers, written) !== undefined : APIS.has(options.path);
}

async function dispatchBuffered(providers: Providers, call: Call): Promise<Routed> {
  const options = await withBufferedForm(call.options).catch((error: unknown) => {
    throw callersError(error, call.options.signal);
  });
  return dispatch(providers, { ...call, options });
}

/** Sends a request where its model says: down a chain, to one provider, or to the default provider. */
export function dispatch(providers: Providers, given: Call): Routed | Promise<Routed> {
  const call = withResumedTurns(providers.fallbacks, given);
  const { options } = call;
  if (mustBuffer(providers, options)) return dispatchBuffered(providers, call);
  const written = modelOf(options);
  if (written.startsWith(CHAIN_PREFIX)) return walkChain(providers, written.slice(CHAIN_PREFIX.length), call);
  const stored = storedResponseIn(providers, options.path);
  if (stored) return answerFromStore(providers.fallbacks, call) ?? sendToHolder(providers, call, stored);
  const provider = providerIn(providers, written);
  if (provider === undefined) {
    const what = written ? `The model ${JSON.stringify(written)}` : `The call to ${options.path}`;
    return sendDirect(providers, defaultSource(providers, what, written), call, written);
  }
  const model = written.slice(provider.length + 1);
  return sendDirect(providers, { provider, client: providers.client(provider, model) }, call, model);
}
