import { diagnoseError } from '../classify/index.ts';
import { type Diagnosis, FAILURE_CODES } from '../classify/types.ts';
import { FallchainError } from '../errors.ts';
import type { AttemptRecord } from '../events.ts';
import { callHook } from '../logger.ts';
import type { Call } from './call.ts';

export interface Failure {
  readonly diagnosis: Diagnosis;
  readonly error: unknown;
}

/** A failure that fallchain itself has found. */
export function failureOf(
  code: 'EMPTY_RESPONSE' | 'CONTENT_FILTER' | 'INVALID_OUTPUT' | 'TIMEOUT',
  message: string,
): Failure {
  return { diagnosis: { code }, error: new FallchainError(code, message) };
}

/** What a host threw, as the adapter, the classifier and the user's `classify` read it. */
export function readFailure<Target>(
  error: unknown,
  route: { name: string },
  { request, chain }: Call<Target>,
): Failure {
  const { classify } = chain.fallbacks.options;
  const read = request.diagnose?.(error) ?? diagnoseError(error);
  const code = classify && callHook(() => classify(error, route.name));
  if (!code || !FAILURE_CODES.includes(code)) return { error, diagnosis: read };
  // The user's word is a clear signal, and what we read beside another code no longer applies.
  const { status, rawCodes, retryAfterMs } = read;
  const rest = code === read.code ? read : { status, rawCodes, retryAfterMs };
  return { error, diagnosis: { ...rest, code, certain: true, endsWalk: true, switches: undefined } };
}

export function outcomeOf(
  { code, status }: Diagnosis,
  repair?: AttemptRecord['repair'],
): Pick<AttemptRecord, 'code' | 'status' | 'repair'> {
  return { code, ...(status !== undefined && { status }), ...(repair && { repair }) };
}
