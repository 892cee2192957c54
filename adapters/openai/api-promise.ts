import { APIPromise, type OpenAI } from 'openai';
import { attachAttempts } from '../../src/internal.ts';
import type { Reply, ResponseProps } from './types.ts';

/** A request that has been routed. The caller takes it parsed or raw. */
export interface Routed {
  readonly reply: Reply | PromiseLike<Reply>;
  raw(): Response | Promise<Response>;
}

/** Gives a value what the client's helpers would lose when they copy an answer. */
function label<T>(value: T, { props, attempts }: Reply): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  if (attempts) attachAttempts(value, attempts);
  if (Object.hasOwn(value, '_request_id')) return value;
  return Object.defineProperty(value, '_request_id', { value: props.response.headers.get('x-request-id') });
}

/** The client's own kind of promise, which its helpers need, for a request whose provider is not yet known. */
export function apiPromise<T>(
  client: OpenAI,
  routed: Promise<Routed>,
  unwrap: (reply: Reply) => T = ({ data }) => data as T,
): APIPromise<T> {
  let served: Reply;
  const parse = async (_client: OpenAI, { reply }: Routed): Promise<T> => {
    served = 'then' in reply ? await reply : reply;
    try {
      return label(unwrap(served), served);
    } catch (error) {
      // `.parse()` can refuse an answer, for instance one that ran into the output limit.
      if (served.attempts) attachAttempts(error, served.attempts);
      throw error;
    }
  };
  const promise = new APIPromise<T>(client, routed as Promise<never>, parse as never);
  promise.asResponse = () => routed.then(({ raw }) => raw());
  promise.withResponse = async () => {
    const data = await promise;
    const { response } = served.props;
    const result = { data: data as T, response, request_id: response.headers.get('x-request-id') };
    if (served.attempts) attachAttempts(result, served.attempts);
    return result;
  };
  promise._thenUnwrap = <U>(transform: (data: T, props: ResponseProps) => U): APIPromise<U> =>
    apiPromise(client, routed, (reply) => transform(unwrap(reply), reply.props));
  return promise;
}
