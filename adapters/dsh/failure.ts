import type { LlmFailure } from '@deepseek-ai/dsh-llm';
import { FAILURE_CODES } from '../../src/classify/types.ts';
import { isTransient } from '../../src/health/bench-time.ts';
import { type FailureCode, FallchainError } from '../../src/index.ts';
import { type Diagnosis, diagnoseError } from '../../src/internal.ts';

/** Failures that dsh raises itself. Their messages are not a provider's, so the code alone decides. */
const HOST_CODES: readonly (readonly [RegExp, Diagnosis])[] = [
  // A route that cannot be called, or cannot take this request, is left whatever the triggers are.
  [/CREDENTIAL|^ACCOUNT_(?:SIGN_IN|TOKEN)_/, { code: 'AUTH', certain: true, switches: true }],
  [/^(?:NO_ADAPTER|UNKNOWN_MODEL)$/, { code: 'MODEL_NOT_FOUND', certain: true, switches: true }],
  [/^UNSUPPORTED_(?!REASONING_EFFORT$)|_UNSUPPORTED$/, { code: 'INVALID_REQUEST', switches: true }],
  [/^ACCOUNT_QUOTA$/, { code: 'QUOTA', certain: true }],
  [/^(?:STREAM_CLOSED|MALFORMED_RESPONSE)$/, { code: 'TRANSPORT' }],
  // dsh takes the oldest images out of the request, and tries again.
  [/^IMAGE_OFFLOAD_REQUIRED$/, { code: 'INVALID_REQUEST', switches: false }],
];

/** How llm-pi-ai says that a sign-in could not be renewed. The status in it is not the model's. */
const REFRESH_FAILED = /^OAuth refresh failed for /;

/** All that llm-pi-ai passes on of a chunk that it cannot parse. */
const JSON_SYNTAX_ERROR = /JSON at position \d|is not valid JSON$|^Unexpected end of JSON input$/;

/** A failed call ends in a `finish` chunk that holds one of these, and the walk throws it as it is. */
const isHostFailure = (error: unknown): error is LlmFailure =>
  !(error instanceof Error) && typeof (error as LlmFailure | undefined)?.code === 'string';

export function diagnoseFailure(error: unknown): Diagnosis {
  const diagnosis = diagnoseError(error);
  if (!isHostFailure(error)) return diagnosis;
  const { status } = diagnosis;
  // llm-pi-ai calls any message with "401" in it AUTH, and that guess must not match a trigger.
  const rawCodes = diagnosis.rawCodes?.filter((raw) => !FAILURE_CODES.includes(raw as FailureCode));
  const isBrokenChunk = status === undefined && JSON_SYNTAX_ERROR.test(error.message);
  if (isBrokenChunk) return { code: 'TRANSPORT', rawCodes };
  if (REFRESH_FAILED.test(error.message)) return { code: 'AUTH', rawCodes, switches: true };
  const known = HOST_CODES.find(([pattern]) => pattern.test(error.code))?.[1];
  if (known) return { ...known, status, rawCodes };
  return { ...diagnosis, rawCodes, ...(diagnosis.code === 'MODEL_NOT_FOUND' && { switches: true }) };
}

/**
 * The failure that ends the call, or undefined for an error that is dsh's to handle. llm-retry and
 * compaction go by the code, so a failure that they can cure gets the code that they know.
 */
export function finalFailure(error: unknown, hasHealthyRoute: () => boolean): LlmFailure | undefined {
  if (FallchainError.isInstance(error)) return { message: error.message, code: error.code };
  if (!isHostFailure(error)) return undefined;
  const { code } = diagnoseFailure(error);
  if (!isTransient(code) && code !== 'CONTEXT_WINDOW_EXCEEDED') return error;
  // llm-retry would wait that long, or give up, although its next try goes to another route.
  const { providerRetryAfterMs, ...withoutWait } = error;
  return { ...(providerRetryAfterMs !== undefined && hasHealthyRoute() ? withoutWait : error), code };
}
