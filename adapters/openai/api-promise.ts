import { APIPromise, type OpenAI } from 'openai';
import { attachAttempts } from '../../src/internal.ts';
import { onAddedStep } from './internals.ts';
import { label } from './label.ts';
import type { Reply } from './types.ts';

/** A request that has been routed. The caller takes it parsed or raw. */
export interface Routed {
  /** It is a function if the body has not been read yet. */
  readonly reply: Reply | (() => PromiseLike<Reply>);
  raw(): Response | Promise<Response>;
}

type Unwrap<T> = (reply: Reply) => T;

/** One call, which the promises made from it share. */
export interface Pending {
  routed: Promise<Routed>;
  /** All that `.parse()` does to an answer, if the call came from there. */
  parse?: Unwrap<unknown>;
}

const PARSES = Symbol('parses');

/** Makes the walk run `.parse()`'s validator on each answer. Call it before the request is dispatched. */
export function validateAnswersOf(promise: object): void {
  (promise as { [PARSES]?: () => void })[PARSES]?.();
}

/** The caller's validator runs once on an answer, as on a bare client. */
function remembering<T>(unwrap: Unwrap<T>): Unwrap<T> {
  const outcomes = new WeakMap<object, () => T>();
  return (reply) => {
    const known = outcomes.get(reply.props);
    if (known) return known();
    try {
      const value = unwrap(reply);
      outcomes.set(reply.props, () => value);
      return value;
    } catch (error) {
      outcomes.set(reply.props, () => {
        throw error;
      });
      throw error;
    }
  };
}

/** The client's helpers copy an answer, which loses its attempts and `_request_id`. This puts them back. */
function labelled<T>(value: T, { props, served }: Reply): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  label(value, served);
  if (Object.hasOwn(value, '_request_id')) return value;
  return Object.defineProperty(value, '_request_id', { value: props.response.headers.get('x-request-id') });
}

/** The client's own kind of promise, which its helpers need, for a request whose provider is not yet known. */
export function apiPromise<T>(
  client: OpenAI,
  pending: Pending,
  steps: Unwrap<T> = ({ data }) => data as T,
): APIPromise<T> {
  let unwrap = steps;
  let answered: Reply;
  const parse = async (_client: OpenAI, { reply }: Routed): Promise<T> => {
    answered = typeof reply === 'function' ? await reply() : reply;
    try {
      return labelled(unwrap(answered), answered);
    } catch (error) {
      // `.parse()` can refuse an answer, for instance one that ran into the output limit.
      if (answered.served) attachAttempts(error, answered.served.attempts);
      throw error;
    }
  };
  const promise: APIPromise<T> & { [PARSES]?: () => void } = new APIPromise<T>(
    client,
    pending.routed as Promise<never>,
    parse as never,
  );
  promise.asResponse = () => pending.routed.then(({ raw }) => raw());
  promise.withResponse = async () => {
    const data = await promise;
    const { response } = answered.props;
    const result = { data: data as T, response, request_id: response.headers.get('x-request-id') };
    label(result, answered.served);
    return result;
  };
  promise[PARSES] = () => {
    unwrap = remembering(steps);
    pending.parse = unwrap;
  };
  onAddedStep(promise, (transform) =>
    apiPromise(client, pending, (reply) => transform(unwrap(reply), reply.props)),
  );
  return promise;
}
