import { asStatus, isObject, read, readString } from './read.ts';
import type { RawFailure } from './types.ts';
import { unwrap } from './unwrap.ts';

/** Clients with no status field put it in the message: `429 {...}`, `[503 Service Unavailable]`. */
const STATUS_IN_MESSAGE =
  /^(?:[\w ]{0,40}error:? \(?)?([45]\d\d)\)?:? (?:[[{<]|status code|bad |unauthorized|payment|forbidden|not found|too many|internal|service|gateway)|\[([45]\d\d) [a-z ]{0,40}\]|\bstatus(?: code)?:? ([45]\d\d)\b/i;
const LEADING_STATUS = /^(?:[\w ]{0,40}error:? \(?)?([45]\d\d)\)?(?::? |$)/i;

function isError(value: unknown): boolean {
  return typeof read(value, 'stack') === 'string';
}

function isApiCallError(error: unknown): boolean {
  return readString(error, 'name') === 'AI_APICallError';
}

/** The AI SDK's Responses client reports an error inside a 200 as a 400; only then is the body parsed. */
function hasInventedStatus(error: unknown): boolean {
  return isApiCallError(error) && read(error, 'statusCode') === 400 && isObject(read(error, 'responseBody'));
}

function statusField(error: unknown): number | undefined {
  return [
    read(error, 'statusCode'),
    read(error, 'status'),
    read(error, 'status_code'),
    read(read(error, 'response'), 'status'),
    read(read(error, '$metadata'), 'httpStatusCode'),
  ]
    .map(asStatus)
    .find(Boolean);
}

function statusInMessage(message: string, isProviderText: boolean): number | undefined {
  const start = message.slice(0, 400);
  const match = (isProviderText ? LEADING_STATUS.exec(start) : null) ?? STATUS_IN_MESSAGE.exec(start);
  return asStatus(match?.slice(1).find(Boolean));
}

function headersOf(error: unknown): RawFailure['headers'] {
  const response = read(error, 'response') ?? read(error, '$response');
  return (read(error, 'responseHeaders') ??
    read(error, 'headers') ??
    read(response, 'headers')) as RawFailure['headers'];
}

function carriedBody(error: unknown): unknown {
  const response = read(error, 'response');
  return (
    read(error, 'responseBody') ||
    read(error, 'body') ||
    read(response, 'data') ||
    // What failed to parse or validate, in the AI SDK and in Google's client.
    read(error, 'value') ||
    read(error, 'text') ||
    response
  );
}

/** The provider's reply inside one thrown value, or undefined if it holds none. */
export function replyIn(error: unknown): RawFailure | undefined {
  // The AI Gateway's errors have a wording and a type of the client's own. The reply is in their cause.
  const cause = read(error, 'cause');
  if (isApiCallError(cause) && statusField(cause) && readString(error, 'name').startsWith('Gateway'))
    return undefined;
  const message = typeof error === 'string' ? error : readString(error, 'message');
  // Streams and dsh pass a provider's words on as plain values; an Error may be anyone's.
  const isProviderText =
    !isError(error) ||
    isObject(read(error, 'failure')) ||
    readString(error, 'name') === 'AI_StreamProviderError';
  const status = statusField(error) ?? statusInMessage(message, isProviderText);
  const headers = headersOf(error) ?? headersOf(cause);
  const carried = carriedBody(error);
  if (hasInventedStatus(error)) return { status: 200, headers, body: carried };
  // OpenRouter's client passes on the `error` member of a 200 by itself.
  const data = read(error, 'data');
  if (status === 200 && isApiCallError(error) && readString(data, 'message'))
    return { status, headers, body: { error: data } };
  const inner = read(error, 'error');

  if (isProviderText || (status ?? 0) >= 400 || (inner && !isError(inner))) {
    const name = readString(error, 'name');
    // The AWS clients give the provider's code as the error's name.
    const extras = {
      code: name.endsWith('Exception') ? name : undefined,
      details: read(error, 'errorDetails'),
    };
    return { status, headers, body: [carried, error, extras] };
  }
  const body = [carried, data, message].find((candidate) => unwrap(candidate).failed);
  return body === undefined ? undefined : { status, headers, body };
}
