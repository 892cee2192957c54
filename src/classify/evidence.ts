import { withoutQuotations } from './quotations.ts';
import { asStatus, read, readHeaders } from './read.ts';
import type { RawFailure } from './types.ts';
import { unwrap } from './unwrap.ts';

const MAX_TEXT_CHARS = 8000;

/** Links and gateways' routing notes name rate limits, billing and models whatever went wrong. */
const NOISE = /https?:\/\/[^\s"'\\]+|\bmodel[ _]group(?: fallbacks)?\s?=\S*|\b\w{0,30}fallbacks?=\S*/gi;
/** Types that providers put on every kind of error. */
const GENERIC_CODE = /^(?:invalid_request(?:_error)?|invalid_argument|bad ?request(?:error)?|api_error)$/i;

/** The status that a machine code stands for, where the reply has none of its own. */
const IMPLIED_STATUS: readonly (readonly [RegExp, number])[] = [
  [/authenticat|unauthorized/i, 401],
  [/permission|forbidden|access_?denied/i, 403],
  [/not_?found/i, 404],
  [/request_too_large/i, 413],
  [/rate_?limit|resource_exhausted|throttl|too_?many_?requests/i, 429],
  [/timeout|deadline_exceeded/i, 504],
  [/invalid|bad_? ?request|validation|failed_precondition|unsupported/i, 400],
  [/server_?error|api_error|internal|unavailable|overloaded|upstream|stream_?error/i, 500],
];

/** A failure in the form that rules read. */
export interface Evidence {
  /** The HTTP error status, or else the one that the body names or implies. */
  status: number | undefined;
  /** Messages in lower case, without quotes or digit grouping; identifiers stay whole. */
  text: string;
  /** Messages and machine codes as plain words: `RateLimit` and `rate_limit` both read `rate limit`. */
  words: string;
  codes: readonly string[];
  figures: ReadonlyMap<string, unknown>;
  headers: ReadonlyMap<string, string>;
  failed: boolean;
  /** The body is an HTML page, as a proxy or firewall sends. */
  page: boolean;
  /** The wording without quotations and file names, which may be the user's. */
  unquoted: { text: string; words: string };
  /** What the sender put in the status and in fields, where no user's text can land. Codes are plain words. */
  own: { status: number | undefined; codes: readonly string[]; figures: ReadonlyMap<string, unknown> };
}

function plain(text: string): string {
  return text
    .toLowerCase()
    .replace(/n['’]t\b/g, 'nt')
    .replace(/\b(do|does|is|are|was|has|have|could|did)nt\b/g, '$1 not')
    .replace(/\bcan(?:t| not)\b/g, 'cannot')
    .replace(/\\n|\\?["'`‘’“”]/g, ' ')
    .replace(/(?<=\d),(?=\d{3}\b)/g, '')
    .replace(/[^\S\n]+/g, ' ');
}

function asWords(text: string): string {
  return plain(text.replace(/([a-z])(?=[A-Z])|([A-Z])(?=[A-Z][a-z]{2})/g, '$1$2 ').replace(/[_-]/g, ' '));
}

function wording(messages: string, codes: readonly string[]): Pick<Evidence, 'text' | 'words'> {
  const specificCodes = codes
    .filter((code) => !GENERIC_CODE.test(code))
    .join('\n')
    .slice(0, 1000);
  return { text: plain(messages), words: asWords(`${messages}\n${specificCodes}`) };
}

function statusOf(
  http: number | undefined,
  named: number | undefined,
  codes: readonly string[],
): number | undefined {
  if (http !== undefined && http >= 400) return http;
  return named ?? IMPLIED_STATUS.find(([pattern]) => codes.some((code) => pattern.test(code)))?.[1];
}

export function gather(raw: RawFailure): Evidence {
  const body = unwrap(read(raw, 'body'));
  const own = unwrap(read(raw, 'body'), true);
  const headers = readHeaders(read(raw, 'headers'));
  // Bedrock names its error in a header only.
  const awsCode = headers.get('x-amzn-errortype')?.split(':', 1) ?? [];
  const codes = [...body.codes, ...awsCode];
  const ownCodes = [...own.codes, ...awsCode];
  const http = asStatus(read(raw, 'status'));
  const status = statusOf(http, body.status, codes);
  const messages = [...body.messages].join('\n').slice(0, MAX_TEXT_CHARS).replace(NOISE, ' ');
  const all = wording(messages, codes);
  return {
    status,
    ...all,
    codes,
    figures: body.figures,
    headers: new Map([...readHeaders(own.figures.get('headers')), ...headers]),
    failed: body.failed,
    page: body.page === true,
    unquoted: status === 429 ? all : wording(withoutQuotations(messages), codes),
    own: {
      status: statusOf(http, own.status, ownCodes),
      codes: ownCodes.map(asWords),
      figures: own.figures,
    },
  };
}
