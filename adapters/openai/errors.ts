import { APIError, APIUserAbortError } from 'openai';
import { attemptsOf } from '../../src/index.ts';
import { attachAttempts, type Diagnosis, diagnose, diagnoseError } from '../../src/internal.ts';

/** The bodies that came with status 200 in place of an answer. */
const strayBodies = new WeakMap<object, unknown>();

/** An error inside a 200, in the form that the client gives to one inside a stream. */
export const reportedError = (error: object, { headers }: Response): APIError =>
  new APIError(undefined, error, undefined, headers);

/** The error for a 200 whose body is no answer. */
export function strayBodyError(body: unknown, response: Response): APIError {
  const { error } = Object(body);
  const message = typeof error === 'string' ? error : 'The provider sent status 200 but no answer.';
  const thrown = reportedError(error && typeof error === 'object' ? error : { message }, response);
  strayBodies.set(thrown, body);
  return thrown;
}

export function diagnoseFailure(thrown: unknown): Diagnosis {
  // The client lets JSON.parse throw on a body that was cut short.
  if (thrown instanceof SyntaxError) return { code: 'TRANSPORT' };
  const { status, headers, error } = Object(thrown);
  if (status !== undefined || !headers || !error) return diagnoseError(thrown);
  const body = strayBodies.has(thrown as object) ? strayBodies.get(thrown as object) : { error };
  const diagnosis = diagnose({ status: 200, headers, body });
  return diagnosis.code === 'UNKNOWN' ? { code: 'TRANSPORT' } : diagnosis;
}

/** What the caller catches: after its own abort, the client's abort error, wherever the walk then was. */
export function callersError(error: unknown, signal: AbortSignal | null | undefined): unknown {
  if (!signal?.aborted) return error;
  const aborted = Object.defineProperty(new APIUserAbortError(), 'cause', { value: signal.reason });
  attachAttempts(aborted, attemptsOf(error));
  return aborted;
}

export function parsedOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
