import type { Diagnosis } from '../classify/types.ts';
import { FallchainError } from '../errors.ts';
import type { AttemptRecord } from '../events.ts';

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

export function outcomeOf(
  { code, status }: Diagnosis,
  repair?: AttemptRecord['repair'],
): Pick<AttemptRecord, 'code' | 'status' | 'repair'> {
  return { code, ...(status !== undefined && { status }), ...(repair && { repair }) };
}
