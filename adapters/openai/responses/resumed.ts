import type { OpenAI } from 'openai';
import { type Fallbacks, FallchainError } from '../../../src/index.ts';
import { bareId, MIXED } from '../../../src/internal.ts';
import type { Routed } from '../api-promise.ts';
import type { Call } from '../call-options.ts';
import { plainItem } from '../history/response-items.ts';
import { turnsIn } from '../history/view.ts';
import type { Body, FinalOptions, ResponseProps } from '../types.ts';
import type { WireResponse } from './events.ts';
import { type Exchange, ResumedStore, resumedStores } from './resumed-store.ts';

// What the id of a resumed response does in later calls.

const DELETE_TIMEOUT_MS = 5_000;

/** As at a provider, a response that was made with a tenant's key is not found with another. */
const keyOf = ({ credentials }: Call, id: unknown): string => `${credentials?.fingerprint} ${id}`;

export function keepResumed(fallbacks: Fallbacks, call: Call, body: Body, response: WireResponse): void {
  if (body.store === false || !response.id) return;
  const store = resumedStores.get(fallbacks) ?? new ResumedStore();
  resumedStores.set(fallbacks, store);
  store.set(keyOf(call, response.id), { input: turnsIn(body.input), response });
}

/**
 * The provider's copy is not the answer that the caller has. Once it is gone, another process that uses the id gets
 * an error in place of a wrong history.
 */
export function deleteBrokenCopy(client: OpenAI, sent: FinalOptions, { id, store }: WireResponse): void {
  if (!id || (store ?? (sent.body as Body).store) !== true) return;
  const { headers, query, fetchOptions } = sent;
  const options = { headers, query, fetchOptions, timeout: DELETE_TIMEOUT_MS, maxRetries: 0 };
  // The answer is whole by now, so a failure here must not reach the caller.
  Promise.resolve()
    .then(() => client.responses.delete(bareId(id), options))
    .catch(() => {});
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

/** Answers `responses.retrieve` and `responses.delete` for a resumed response. */
export function answerFromStore(fallbacks: Fallbacks, call: Call): Routed | undefined {
  const { options } = call;
  const id = /^\/responses\/([^/?]+)(?:\?|$)/.exec(options.path)?.[1];
  const exchange = options.stream ? undefined : exchangeOf(fallbacks, call, id);
  if (!exchange) return undefined;
  const deletes = options.method === 'delete';
  if (deletes) resumedStores.get(fallbacks)?.delete(keyOf(call, id));
  const data = deletes ? { id, object: 'response', deleted: true, output: [] } : exchange.response;
  const props = { options, response: Response.json(data) } as ResponseProps;
  return { reply: { data, props }, raw: () => props.response };
}
