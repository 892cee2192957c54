import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { Runnable } from '@langchain/core/runnables';
import { hasPrivateFields, mayRetry, overlay, writableOverlay } from './overlay.ts';
import type { Options } from './types.ts';

// Every use of a field that LangChain or an integration does not document is in this file.

// biome-ignore lint/suspicious/noExplicitAny: these members have no published types
type Private = Record<string, any>;

/** What one attempt does with a provider's own replies, before the integration drops or invents parts of them. */
export interface ReplyListener {
  readonly signal: AbortSignal | undefined;
  noteHeaders(headers: Headers): void;
  /** Takes the response to a request for a stream, before its body is read. */
  noteStream(response: Response): void;
  /** Takes a whole reply or a stream of events, and gives what the integration is to read. */
  watch<Reply>(reply: Reply): Reply;
}

export interface Integration {
  /** The members that `listen` and the repairs rely on. */
  readonly members: readonly string[];
  /** The changes to a sender that show its replies to the listener. */
  listen(sender: Private, listener: ReplyListener): object;
  /** The fields that hold its generated clients, which are given each call's signal. */
  readonly clients?: readonly string[];
  /** Its chunks drop the provider's finish reason, or invent one. */
  readonly hidesFinish?: true;
  /** It streams any call that has a signal. */
  readonly streamsWithSignal?: true;
}

type ListenerFor = (signal: AbortSignal | undefined) => ReplyListener | undefined;

const listeningCreate =
  (resource: Private, listenerFor: ListenerFor) =>
  (body: Private, options?: Private): unknown => {
    const listener = listenerFor(options?.signal);
    if (!listener) return resource.create(body, options);
    const sent = resource.create(body, options?.signal ? options : { ...options, signal: listener.signal });
    if (!sent._thenUnwrap) return sent.then((reply: unknown) => listener.watch(reply));
    return sent._thenUnwrap((reply: unknown, { response }: { response: Response }) => {
      listener.noteHeaders(response.headers);
      if (body.stream) listener.noteStream(response);
      return listener.watch(reply);
    });
  };

/** The OpenAI, Anthropic and Groq clients come from one generator. Their `parse` calls `create`. */
function listeningClient(resource: Private, listenerFor: ListenerFor): Private {
  const views = new WeakMap<object, unknown>();
  const viewOf = (value: Private, key: string): unknown => {
    if (typeof value !== 'function') return listeningClient(value, listenerFor);
    if (key === 'create') return listeningCreate(resource, listenerFor);
    return key === 'parse' ? value : value.bind(resource);
  };
  return new Proxy(resource, {
    get(target, key: string) {
      const value = target[key];
      if (!(value instanceof Object)) return value;
      if (!views.has(value)) views.set(value, viewOf(value, key));
      return views.get(value);
    },
  });
}

/** Writes go to the sender itself, since it builds a client on first use and keeps it for later calls. */
function listeningClients(sender: Private, fields: readonly string[], listenerFor: ListenerFor): object {
  const view = listeningClient(sender, listenerFor);
  const accessors = fields.map((field) => [
    field,
    { get: () => view[field], set: (client: unknown) => Reflect.set(sender, field, client) },
  ]);
  return Object.defineProperties({}, Object.fromEntries(accessors));
}

const generated = (...clients: string[]): Pick<Integration, 'clients' | 'listen'> => ({
  clients,
  listen: (sender, listener) => listeningClients(sender, clients, () => listener),
});

const listeningTo =
  (method: string): Integration['listen'] =>
  (sender, listener) => ({
    async [method](this: unknown, ...args: unknown[]) {
      return listener.watch(await sender[method].apply(this, args));
    },
  });

/** A view of a caller that shows `change` what each call resolves to. */
const callerWith = (caller: Private, change: (result: Private) => unknown): Private =>
  overlay(caller, {
    call: (...args: unknown[]) => caller.call(...args).then(change),
    callWithOptions: (...args: unknown[]) => caller.callWithOptions(...args).then(change),
  });

/** OpenRouter's integration pipes the body through its parsers, and reads events from the last of them. */
const listeningBody = (body: ReadableStream, listener: ReplyListener): object => ({
  pipeThrough: (parser: TransformStream) => listeningBody(body.pipeThrough(parser), listener),
  getReader() {
    const events = listener.watch<AsyncIterable<unknown>>(body)[Symbol.asyncIterator]();
    return { read: () => events.next(), releaseLock: () => void events.return?.().catch(() => {}) };
  },
});

const listenToOpenRouter: Integration['listen'] = ({ caller }, listener) => ({
  caller: callerWith(caller, (response) => {
    listener.noteHeaders(response.headers);
    return {
      json: async () => listener.watch(await response.json()),
      get body() {
        listener.noteStream(response as Response);
        return response.body && listeningBody(response.body, listener);
      },
    };
  }),
});

/** The integration gives `fetch` no signal, so a stream is ended through its body. */
const listenToXai: Integration['listen'] = (sender, listener) => ({
  ...listeningTo('_makeRequest')(sender, listener),
  caller: callerWith(sender.caller, (reply) => {
    if (!(reply.body instanceof ReadableStream)) return reply;
    listener.noteHeaders(reply.headers);
    listener.noteStream(reply as Response);
    return { body: reply.body.pipeThrough(new TransformStream(), { signal: listener.signal }) };
  }),
});

const listenToGenAi: Integration['listen'] = ({ client }, listener) => ({
  client: overlay(client, {
    async generateContent(request: unknown, options?: Private) {
      const result = await client.generateContent(request, { ...options, signal: listener.signal });
      listener.watch(result.response);
      return result;
    },
    async generateContentStream(...args: unknown[]) {
      const { stream, response } = await client.generateContentStream(...args);
      // The integration ignores this promise, so a broken or aborted stream would end the process.
      response.catch(() => {});
      return { stream: listener.watch(stream), response };
    },
  }),
});

/** Nothing awaits Vertex's reading of a body, so an error in it would end the process and hang the call. */
async function vertexStream(client: Private, response: Private, listener: ReplyListener): Promise<object> {
  let failure: { error: unknown } | undefined;
  async function* bytes(): AsyncGenerator<unknown> {
    try {
      yield* response.body;
    } catch (error) {
      failure = { error };
    }
  }
  const parsed = await client._buildData({ body: bytes() }, { responseType: 'stream' });
  async function* chunks(): AsyncGenerator<unknown> {
    for (let chunk = await parsed.nextChunk(); chunk !== null; chunk = await parsed.nextChunk()) yield chunk;
    if (failure) throw failure.error;
  }
  const events = listener.watch(chunks())[Symbol.asyncIterator]();
  const stream = {
    streamDone: false,
    async nextChunk(): Promise<unknown> {
      const { done = false, value = null } = await events.next();
      stream.streamDone = done;
      return value;
    },
  };
  return stream;
}

/** Each of Vertex's two connections has a copy of the model's caller. */
const listenToVertex: Integration['listen'] = ({ connection, streamedConnection, caller }, listener) => {
  const client = overlay(connection.client, {
    async _buildData(response: Private, options: Private) {
      listener.noteHeaders(response.headers);
      if (options.responseType === 'stream') return vertexStream(connection.client, response, listener);
      return listener.watch(await connection.client._buildData(response, options));
    },
  });
  return {
    connection: overlay(connection, { caller, client }),
    streamedConnection: overlay(streamedConnection, { caller, client }),
  };
};

/** An AWS client's retries are fixed when it is built, but a command may replace the middleware that makes them. */
function sendOnce(client: Private, command: Private, options?: unknown): Promise<Private> {
  const replacing = { name: 'retryMiddleware', step: 'finalizeRequest', priority: 'high', override: true };
  command.middlewareStack.add((next: unknown) => next, replacing);
  return client.send(command, options);
}

const listenToBedrock: Integration['listen'] = ({ client }, listener) => ({
  client: {
    async send(command: Private, options?: unknown) {
      const reply = await sendOnce(client, command, options);
      return reply.stream ? { ...reply, stream: listener.watch(reply.stream) } : listener.watch(reply);
    },
  },
});

/** The integration aborts a call by aborting every stream of its client, so each attempt gets a list of its own. */
const listenToOllama: Integration['listen'] = ({ client }, listener) => {
  let headers: Headers | undefined;
  const own = overlay(client, {
    ongoingStreamedRequests: [],
    async fetch(url: string, init: RequestInit) {
      const send = client.fetch;
      const response = await send(url, { ...init, signal: listener.signal ?? init.signal });
      headers = response.headers;
      return response;
    },
  });
  const chat = (request: unknown): Promise<unknown> =>
    own.chat(request).then(
      (reply: unknown) => listener.watch(reply),
      // The client's error leaves out the headers, and the wait with them.
      (error: Error) =>
        Promise.reject(error.name === 'ResponseError' ? Object.assign(error, { headers }) : error),
    );
  return { client: overlay(own, { chat }) };
};

const OPENAI: Integration = {
  members: ['caller', 'client', 'clientConfig', 'completionWithRetry'],
  ...generated('client'),
};

/** By the name under which LangChain serialises the class, or one that it extends. */
const INTEGRATIONS: Readonly<Record<string, Integration>> = {
  ChatOpenAI: OPENAI,
  ChatAnthropic: {
    members: ['caller', 'batchClient', 'streamingClient'],
    ...generated('batchClient', 'streamingClient'),
  },
  ChatGroq: { members: ['caller', 'client.chat'], ...generated('client') },
  ChatGoogleGenerativeAI: { members: ['caller', 'client.generateContentStream'], listen: listenToGenAi },
  ChatMistralAI: {
    members: ['maxRetries', 'completionWithRetry'],
    listen: listeningTo('completionWithRetry'),
    hidesFinish: true,
    streamsWithSignal: true,
  },
  ChatOpenRouter: { members: ['caller'], listen: listenToOpenRouter },
  ChatXAIResponses: { members: ['caller', '_makeRequest'], listen: listenToXai, hidesFinish: true },
  ChatBedrockConverse: { members: ['client.send'], listen: listenToBedrock },
  ChatOllama: { members: ['client.fetch', 'client.ongoingStreamedRequests'], listen: listenToOllama },
  ChatVertexAI: {
    members: ['connection.caller', 'connection.client._buildData', 'streamedConnection.caller'],
    listen: listenToVertex,
    hidesFinish: true,
  },
};

/** `ChatOpenAI` holds one sender for each of its two APIs. Any other model sends its own requests. */
const sendersOf = (model: Private): Private[] =>
  model.completions && model.responses ? [model.completions, model.responses] : [model];

function has(owner: Private, path: string): boolean {
  const [field = '', ...rest] = path.split('.');
  return field in owner && (rest.length === 0 || has(owner[field] ?? {}, rest.join('.')));
}

export const hasGoogleConnection = (model: object): boolean => 'streamedConnection' in model;

function declaredBy(model: Private): Integration | undefined {
  for (let type: Private = model.constructor; type?.lc_name; type = Object.getPrototypeOf(type)) {
    const name = type.lc_name();
    if (Object.hasOwn(INTEGRATIONS, name)) return INTEGRATIONS[name];
  }
  // The Gemini class that Vertex's extends has the name of another package's.
  return hasGoogleConnection(model) ? INTEGRATIONS.ChatVertexAI : undefined;
}

/** The private members that the model's integration should have, and lacks. */
export const missingInternals = (model: BaseChatModel): string[] =>
  declaredBy(model)?.members.filter((path) => !sendersOf(model).every((sender) => has(sender, path))) ?? [];

const integrations = new WeakMap<object, Integration | undefined>();

/** The model's integration, if this adapter knows its workings. */
export function integrationOf(model: BaseChatModel): Integration | undefined {
  const type = model.constructor;
  if (!integrations.has(type))
    integrations.set(type, missingInternals(model).length === 0 ? declaredBy(model) : undefined);
  return integrations.get(type);
}

/** We know which of the model's members to replace, and a view of it still works. */
export const isAdjustable = (model: BaseChatModel): boolean =>
  integrationOf(model) !== undefined && !hasPrivateFields(model.constructor);

function overlaySenders(model: BaseChatModel, changes: (sender: Private) => object): BaseChatModel {
  const [first, second] = sendersOf(model).map((sender) => overlay(sender, changes(sender)));
  return second ? overlay(model, { completions: first, responses: second }) : (first as BaseChatModel);
}

/** A view of the model, for one attempt, that shows the listener what the provider replies. */
export const listenedTo = (model: BaseChatModel, listener: ReplyListener): BaseChatModel =>
  isAdjustable(model)
    ? overlaySenders(model, (sender) => (integrationOf(model) as Integration).listen(sender, listener))
    : model;

/** An attempt's listener is kept on its signal, since a `WeakMap` would slow each garbage collection. */
const LISTENER = Symbol('fallchain.listener');
type Signal = AbortSignal & { [LISTENER]?: ReplyListener };

const listenerBySignal: ListenerFor = (signal: Signal | undefined) => signal?.[LISTENER];

/** A view that all attempts share, since one for each costs tens of microseconds. Undefined if it can have none. */
export function listeningBySignal(model: BaseChatModel): BaseChatModel | undefined {
  const clients = isAdjustable(model) && integrationOf(model)?.clients;
  return clients
    ? overlaySenders(model, (sender) => listeningClients(sender, clients, listenerBySignal))
    : undefined;
}

/** Shows the listener the replies to calls that go to such a view with this signal. */
export function listenFor(signal: Signal, listener: ReplyListener): void {
  signal[LISTENER] = listener;
}

/** OpenAI's embeddings take no signal, so a hung request would keep its place in their queue. */
export const embeddingsListenedTo = <Model extends object>(
  model: Model,
  listener: () => ReplyListener,
): Model =>
  'clientConfig' in model && 'client' in model && !hasPrivateFields(model.constructor)
    ? overlay(model, OPENAI.listen(model, listener()))
    : model;

/** A view of an adjustable model that makes a plain call plain, as it is when the caller gives no signal. */
export const withPlainCalls = (model: BaseChatModel): BaseChatModel =>
  integrationOf(model)?.streamsWithSignal
    ? overlay(model, {
        _generate(this: unknown, ...[messages, options, run]: Parameters<BaseChatModel['_generate']>) {
          return model._generate.call(this, messages, { ...options, signal: undefined }, run);
        },
      })
    : model;

/** A request body without its messages, as the model would send it. */
export const paramsOf = (model: Private, ...args: unknown[]): Private => ({
  ...model.invocationParams(...args),
  // Anthropic's integration lays these over the finished request.
  ...model.invocationKwargs,
});

/** A view of an adjustable model that sends what `change` makes of its parameters. */
export const withParams = (model: BaseChatModel, change: (params: Private) => object): BaseChatModel =>
  overlaySenders(model, (sender) => ({
    invocationKwargs: {},
    invocationParams: (...args: unknown[]) => change(paramsOf(sender, ...args)),
  }));

/** A view of an adjustable model that sends what `change` makes of its converted messages. */
export const withSentMessages = <Sent>(
  model: BaseChatModel,
  change: (sent: Sent[]) => Sent[],
): BaseChatModel =>
  overlaySenders(model, (sender) => ({
    completionWithRetry(this: unknown, request: Private, ...rest: unknown[]) {
      const sent = request.messages ? { ...request, messages: change(request.messages) } : request;
      return sender.completionWithRetry.call(this, sent, ...rest);
    },
  }));

const NO_RETRIES = { maxRetries: 0 };

/** Replaces each caller and AWS client that the object holds, itself or in one of its fields. */
function retryChanges(owner: Private, depth: number): Private {
  const changes: Private = typeof owner.maxRetries === 'number' ? { ...NO_RETRIES } : {};
  for (const [field, value] of Object.entries(owner)) {
    if (typeof value !== 'object' || !value || hasPrivateFields(value.constructor)) continue;
    if ('callWithOptions' in value) changes[field] = overlay(value, NO_RETRIES);
    else if ('middlewareStack' in value)
      changes[field] = overlay(value, { send: sendOnce.bind(null, value) });
    else if (depth > 0 && value.caller)
      changes[field] = writableOverlay(value, retryChanges(value, depth - 1));
  }
  return changes;
}

/** A view of a chat or embedding model that never retries by itself. Many ignore the call option for that. */
export function withoutRetries<Model extends object>(model: Model): Model {
  const type = model.constructor;
  if (hasPrivateFields(type)) return model;
  if (!integrationOf(model as BaseChatModel))
    return mayRetry(type) ? writableOverlay(model, retryChanges(model, 1)) : model;
  const once = (sender: Private): object => ({ ...NO_RETRIES, caller: overlay(sender.caller, NO_RETRIES) });
  return overlaySenders(model as BaseChatModel, once) as Model;
}

/** Where the integrations keep their endpoint and account, outside their documented fields. */
export function connectionOf(model: Private): Private {
  const { clientConfig = model.configuration, connection, lc_kwargs: given = {} } = model;
  const { projectId, credentials, keyFilename, keyFile } = given.authOptions ?? {};
  const google = projectId ?? credentials?.project_id ?? keyFilename ?? keyFile;
  return {
    baseURL: clientConfig?.baseURL,
    apiKey: clientConfig?.apiKey ?? connection?.client?.apiKey,
    host: connection?.platform === 'gai' ? 'generativelanguage.googleapis.com' : connection?.endpoint,
    location: connection?.platform === 'gcp' && connection.location,
    account: google ?? given.roleArn ?? given.profile,
  };
}

export const hasOpenAiClient = (model: object): boolean => 'clientConfig' in model;

/** The options that OpenAI's `bindTools` and `withConfig` keep on a copy of the model. */
export const defaultOptionsOf = (model: Private): Options | undefined => model.defaultOptions;

export const withDefaultOptions = (model: BaseChatModel, defaultOptions: Options): BaseChatModel =>
  overlay(model, { defaultOptions });

/** OpenAI's base class overrides its public methods only to add those options. */
export const addsOnlyDefaultOptions = (prototype: object): boolean =>
  Object.hasOwn(prototype, '_combineCallOptions');

/** `ChatOpenAI` picks its API for each call. Undefined for any other model. */
export const usesResponsesApi = (model: Private, options: Options): boolean | undefined =>
  model._useResponsesApi?.(options);

/** What a model tells tracers of its request, with its secrets left out. */
export const tracedParamsOf = (model: Private, options: Options): object | undefined =>
  model._getInvocationParamsForTracing?.(options);

/** The model that `initChatModel` returns. */
export interface Configurable {
  readonly defaults: Record<string, unknown>;
  /** A call's config may pick another model. */
  readonly varies: boolean;
  /** The names of the methods, such as `bindTools`, that it will call on the model that it builds. */
  readonly queued: readonly string[];
  /** The model for its defaults, if it has built that yet. */
  readonly built: BaseChatModel | undefined;
}

export const asConfigurable = (model: Private): Configurable | undefined =>
  model._queuedMethodOperations && {
    defaults: model._defaultConfig,
    varies: model._configurableFields.length > 0,
    queued: Object.keys(model._queuedMethodOperations),
    built: model._modelInstanceCache?.get('{}'),
  };

/** A view of a model from `initChatModel` that calls what `view` makes of each model that it builds. */
export const viewingBuilt = (model: Private, view: (built: Runnable) => Runnable): BaseChatModel =>
  overlay(model, {
    _getModelInstance: async (config: unknown) => view(await model._getModelInstance(config)),
  }) as BaseChatModel;

export const withNothingQueued = (model: BaseChatModel): BaseChatModel =>
  overlay(model, { _queuedMethodOperations: {}, _modelInstanceCache: new Map() });

/** The copies of an open run's metadata: the run manager's, each tracer's, and that of LangGraph's readers. */
export const metadataOfRun = (run: Private): (object | undefined)[] => [
  run.metadata,
  ...run.handlers.map(
    (handler: Private) =>
      handler.getRunById?.(run.runId)?.extra?.metadata ?? handler.metadatas?.[run.runId]?.[1],
  ),
];

/** A manager registers each run at once with a handler that has this member, before it calls the handler. */
export const RUN_REGISTRY = '_addRunToRunMap';
