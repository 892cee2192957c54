import type { OpenAI } from 'openai';
import { Stream } from 'openai/core/streaming';
import { entryLists } from '../../src/config/lists.ts';
import { FallchainError } from '../../src/index.ts';
import { bareId, type Route, stampOfId, writerOf } from '../../src/internal.ts';
import type { Routed } from './api-promise.ts';
import type { Call } from './call-options.ts';
import { defaultSource, directOptions, ownerOf, type Source } from './direct.ts';
import { responsesHistory, stampIds } from './history/responses.ts';
import { send } from './internals.ts';
import type { Providers } from './providers.ts';
import type { Body, Reply } from './types.ts';

/** A call about a response that a provider has stored, such as `responses.retrieve`. */
export interface StoredResponse {
  readonly stamp: string | undefined;
  /** The call's path, with the id as its provider knows it. */
  readonly path: string;
  /** The providers that may hold it, most likely first. */
  readonly holders: readonly [Source, ...Source[]];
}

/** Endpoints whose path has the same shape, but no id. */
const NO_ID = ['compact', 'input_tokens'];

const sourceOf = ({ entry, target }: Route<OpenAI>): Source => ({ provider: entry.provider, client: target });

const routeLists = (providers: Providers): (readonly Route<OpenAI>[])[] =>
  providers
    .chains()
    .flatMap(({ binder, spec }) => entryLists(spec()).map((list) => binder.routeList(list).routes));

function stampedHolder(providers: Providers, stamp: string): Source {
  for (const routes of routeLists(providers)) {
    const route = routes.find((each) => writerOf(responsesHistory.client, each).stamp === stamp);
    if (route) return { ...sourceOf(route), presumed: routes[0]?.entry.provider };
  }
  return defaultSource(providers, 'A response whose route is in no chain');
}

/** An id with no stamp is from the default provider, or from some chain's first entry. */
function unstampedHolders(providers: Providers, path: string): StoredResponse['holders'] {
  const firsts = routeLists(providers).flatMap(([first]) => first ?? []);
  const sources = [...new Map(firsts.map((route) => [route.origin, sourceOf(route)])).values()];
  if (sources[0] && providers.options.defaultProvider === undefined) return [sources[0], ...sources.slice(1)];
  const usual = defaultSource(providers, `The call to ${path}`);
  return [usual, ...sources.filter(({ client }) => client !== usual.client)];
}

export function storedResponseIn(providers: Providers, path: string): StoredResponse | undefined {
  const id = path.startsWith('/responses/') ? path.split(/[/?]/)[2] : undefined;
  if (!id || NO_ID.includes(id)) return undefined;
  const stamp = stampOfId(id);
  if (stamp === undefined) return { stamp, path, holders: unstampedHolders(providers, path) };
  return { stamp, path: path.replace(id, () => bareId(id)), holders: [stampedHolder(providers, stamp)] };
}

/** The answer keeps its stamps, so that later calls by its ids go on reaching the provider that holds it. */
function stamped({ data, props }: Reply, stamp: string, client: OpenAI): Reply {
  if ((data as Body | undefined)?.object === 'response') stampIds(data as object, stamp);
  if (!props.options.stream) return { data, props };
  const events = data as Stream<object>;
  async function* stampedEvents(): AsyncIterator<object> {
    for await (const event of events) {
      stampIds(event, stamp);
      yield event;
    }
  }
  return { data: new Stream(stampedEvents, events.controller, client), props };
}

/** A tenant's key must neither be shown to several providers nor be replaced by the operator's. */
function holdersFor(providers: Providers, call: Call, { holders }: StoredResponse): readonly Source[] {
  const [first] = holders;
  const owner = ownerOf(providers, call) ?? providers.options.defaultProvider;
  if (holders.length === 1) return holders;
  if (!call.credentials) return holders.map((each) => ({ ...each, presumed: owner ?? first.provider }));
  const owned = holders.filter(({ provider }) => provider === (owner ?? first.provider));
  if (owner === undefined ? owned.length === holders.length : owned.length > 0) return owned;
  throw new FallchainError(
    'AMBIGUOUS_CREDENTIALS',
    `This call carries its own credentials (${call.credentials.names.join(', ')}), and several providers may ` +
      'hold its response. Name the one that they are for in "credentialProvider".',
  );
}

/** Asks each possible holder until one has the response. If none has, the caller gets the first one's error. */
export async function sendToHolder(
  providers: Providers,
  call: Call,
  stored: StoredResponse,
): Promise<Routed> {
  const { stamp, path } = stored;
  const errors: unknown[] = [];
  for (const source of holdersFor(providers, call, stored)) {
    const sent = send(source.client, { ...directOptions(providers, source, call), path });
    try {
      const response = await sent.asResponse();
      const reply = (): Promise<Reply> =>
        sent.then((got) => (stamp ? stamped(got, stamp, source.client) : got));
      return { reply, raw: () => response };
    } catch (error) {
      if (call.options.signal?.aborted) throw error;
      errors.push(error);
    }
  }
  throw errors[0];
}
