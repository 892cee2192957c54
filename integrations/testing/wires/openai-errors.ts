import type { ErrorKind } from '../types.ts';
import type { WireError } from './wire.ts';

const INVALID = 'invalid_request_error';

const ERRORS: Record<ErrorKind, [status: number, type: string, code: string | null, message: string]> = {
  server: [500, 'server_error', 'server_error', 'The server failed while it handled this request.'],
  overload: [503, 'server_error', 'server_is_overloaded', 'The model is overloaded just now.'],
  rateLimit: [429, 'requests', 'rate_limit_exceeded', 'Rate limit reached on requests per min.'],
  quota: [429, 'insufficient_quota', 'insufficient_quota', 'This account has used up its quota.'],
  badKey: [401, INVALID, 'invalid_api_key', 'Incorrect API key.'],
  notFound: [404, INVALID, 'model_not_found', 'That model does not exist.'],
  overflow: [400, INVALID, 'context_length_exceeded', 'The input is over the maximum context length.'],
  filter: [400, INVALID, 'content_policy_violation', 'The safety system rejected this request.'],
  invalid: [400, INVALID, null, 'The request body is not valid JSON.'],
};

export function openaiError(
  kind: ErrorKind,
  message?: string,
  status?: number,
): WireError<{ error: Record<string, string | null> }> {
  const [usualStatus, type, code, usualMessage] = ERRORS[kind];
  return {
    status: status ?? usualStatus,
    body: { error: { message: message ?? usualMessage, type, param: null, code } },
  };
}
