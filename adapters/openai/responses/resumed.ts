import { type Fallbacks, FallchainError } from '../../../src/index.ts';
import { MIXED } from '../../../src/internal.ts';
import type { Routed } from '../api-promise.ts';
import type { Call } from '../call-options.ts';
import { plainItem } from '../history/response-items.ts';
import { turnsIn } from '../history/view.ts';
import type { Body, ResponseProps } from '../types.ts';
import type { WireResponse } from './events.ts';
import { type Exchange, ResumedStore, resumedStores } from './resumed-store.ts';

// What the id of a resumed response does in later calls.

/** As at a provider, a response that was made with a tenant's key is not found with another. */
const keyOf = ({ credentials }: Call, id: unknown): string => `${credentials?.fingerprint} ${id}`;

export function keepResumed(fallbacks: Fallbacks, call: Call, body: Body, response: WireResponse): void {
  if (body.store === false || !response.id) return;
  const store = resumedStores.get(fallbacks) ?? new ResumedStore();
  resumedStores.set(fallbacks, store);
  store.set(keyOf(call, response.id), { input: turnsIn(body.input), response });
}

function exchangeOf(fallbacks: Fallbacks, call: Call, id: unknown): Exchange | undefined {
  const store = id ? resumedStores.get(fallbacks) : undefined;
  if (!store?.has(keyOf(call, id))) return undefined;
  const exchange = store.get(keyOf(call, id));
  if (exchange) return exchange;
  const message =
    'That response was resumed on another route and is no longer kept. Send its output as input.';
  throw new FallchainError('NO_ROUTE_FITS', message);
}

/** The answer without item ids and reasoning, which every route can take. */
const portableOutput = ({ output }: WireResponse): object[] =>
  (output ?? []).flatMap((item) => {
    const plain = plainItem(item, item.call_id ? [item.call_id] : []);
    return plain ? [{ ...plain, fallchain: MIXED }] : [];
  });

/** The call, with a resumed response's turns in place of its id. */
export function withResumedTurns(fallbacks: Fallbacks, call: Call): Call {
  const body = call.options.body as Body | undefined;
  const earlier = exchangeOf(fallbacks, call, body?.previous_response_id);
  if (!body || !earlier) return call;
  const input = [...earlier.input, ...portableOutput(earlier.response), ...turnsIn(body.input)];
  return { ...call, options: { ...call.options, body: { ...body, input, previous_response_id: undefined } } };
}

/** Answers `responses.retrieve` for a resumed response. A `delete` forgets it, and goes on to its provider. */
export function answerFromStore(fallbacks: Fallbacks, call: Call): Routed | undefined {
  const { options } = call;
  const id = /^\/responses\/([^/?]+)(?:\?|$)/.exec(options.path)?.[1];
  if (options.method === 'delete') resumedStores.get(fallbacks)?.delete(keyOf(call, id));
  const data = options.method === 'get' && !options.stream && exchangeOf(fallbacks, call, id)?.response;
  if (!data) return undefined;
  const props = { options, response: Response.json(data) } as ResponseProps;
  return { reply: { data, props }, raw: () => props.response };
}
