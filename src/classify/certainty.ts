import type { Evidence } from './evidence.ts';
import { signals } from './rules/signals.ts';
import type { Diagnosis, FailureCode } from './types.ts';
import { retryAfterHeader, waitInField } from './wait.ts';

export function isLimit(code: FailureCode): boolean {
  return code === 'RATE_LIMIT' || code === 'QUOTA';
}

/** A wait in a header or in one of the sender's own fields. */
export function ownWait(evidence: Evidence): number | undefined {
  return (
    retryAfterHeader(evidence) ?? waitInField({ figures: evidence.own.figures, headers: evidence.headers })
  );
}

/** The verdict rests on a status, header or field that the provider set, and not on a reading of its words. */
export function isCertain({ code, retryAfterMs, repair }: Diagnosis, evidence: Evidence): boolean {
  // A balance that covers a shorter answer is not spent.
  if (repair) return false;
  const { status } = evidence.own;
  if (isLimit(code) && ownWait(evidence) !== undefined) return true;
  if (evidence.page) return false;
  if (isLimit(code) && status === 429 && retryAfterMs !== undefined) return true;
  const lasting = code === 'AUTH' || code === 'QUOTA' || code === 'MODEL_NOT_FOUND';
  return lasting && (status === 401 || status === 402 || signals(code, evidence));
}
