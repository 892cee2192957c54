import { decode } from './decode.ts';
import { asStatus, isObject, read, readItems } from './read.ts';

const MAX_DEPTH = 16;
const MAX_VALUES = 200;
const MAX_ITEMS = 16;
const MAX_MESSAGE_CHARS = 4000;
/** Nested JSON is decoded again at each level, so all levels share one allowance. */
const MAX_DECODED_CHARS = 1 << 22;

// Only listed keys are read, so a model's answer or an echoed request is never taken for the error.
const ERROR_KEYS = ['error', 'errors', 'Error', 'innererror', 'inner_error'];
const CONTENT_KEYS = [
  ...['message', 'Message', 'msg', 'error_msg', 'error_message', 'errorMessage', 'error_description'],
  ...['status_msg', 'detail', 'details', 'title', 'raw', 'param', 'loc', 'quotaId', 'quota_limit'],
  ...['metadata', 'violations', 'response', 'base_resp', 'promptFeedback', 'choices', 'candidates', 'data'],
];
const CODE_KEYS = [
  'code',
  'Code',
  'type',
  'status',
  'reason',
  'error_code',
  'error_type',
  'errorType',
  '__type',
];
const STATUS_KEYS = ['status_code', 'statusCode', 'http_code'];
const FINISH_KEYS = ['finish_reason', 'finishReason', 'stop_reason'];
const FIGURE_KEYS = [
  ...['retryDelay', 'quotaResetDelay', 'retry_after', 'retryAfter', 'retry_after_seconds', 'retry_after_ms'],
  ...['resets_in_seconds', 'reset_seconds', 'resets_at', 'quotaValue', 'quota_limit_value', 'headers'],
];
const FILTERED_FINISH =
  /^(?:content_filter|safety|prohibited_content|blocklist|spii|recitation|sensitive|refusal)$/i;
const FAULTY_FINISH = /^(?:error|insufficient_system_resource|malformed_\w+|unexpected_tool_call)$/i;
const STREAM_BOOKKEEPING =
  /^(?:response\.|message|content_block|ping$|error$|failed$|completed$|in_progress$|0$)/;

/** What a body says, whichever envelope it came in. */
export interface Unwrapped {
  messages: Set<string>;
  codes: Set<string>;
  figures: Map<string, unknown>;
  /** Holds an HTML page. */
  page?: boolean;
  /** An error status named inside the body, as in a stream that began with 200. */
  status?: number;
  /** The body declares a failure, whatever the HTTP status. */
  failed: boolean;
}

function addCode(found: Unwrapped, value: unknown): void {
  if (typeof value !== 'string' && typeof value !== 'number') return;
  const status = asStatus(value);
  const code = String(value).slice(0, 100);
  if (status === undefined) {
    if (code && !STREAM_BOOKKEEPING.test(code)) found.codes.add(code);
  } else if (status >= 400) found.status ??= status;
  if (/^(?:error|failed|response\.failed)$/.test(code)) found.failed = true;
}

function addFields(found: Unwrapped, node: object): void {
  for (const key of [...CODE_KEYS, ...STATUS_KEYS]) addCode(found, read(node, key));
  for (const key of FIGURE_KEYS) {
    const figure = read(node, key);
    if (figure !== undefined && figure !== null && !found.figures.has(key)) found.figures.set(key, figure);
  }
  const finishes = FINISH_KEYS.map((key) => read(node, key));
  const blocked =
    read(node, 'blockReason') || finishes.find((why) => typeof why === 'string' && FILTERED_FINISH.test(why));
  if (blocked) {
    addCode(found, blocked);
    found.messages.add('content filter');
  }
  const fault = finishes.find((why) => typeof why === 'string' && FAULTY_FINISH.test(why));
  if (fault) addCode(found, fault);
  if (blocked || fault || read(read(node, 'base_resp'), 'status_code') || read(node, 'error_code'))
    found.failed = true;
}

/** With `skipQuoted`, JSON inside a sentence is left out, which leaves only fields that the sender itself set. */
export function unwrap(body: unknown, skipQuoted = false): Unwrapped {
  const found: Unwrapped = { messages: new Set(), codes: new Set(), figures: new Map(), failed: false };
  let valuesLeft = MAX_VALUES;
  let charsLeft = MAX_DECODED_CHARS;

  function visit(value: unknown, depth: number): void {
    if (!value || depth > MAX_DEPTH || valuesLeft-- <= 0) return;
    if (typeof value === 'string') {
      const { prose, values, quoted, page } = decode(
        charsLeft > 0 ? value : value.slice(0, MAX_MESSAGE_CHARS),
      );
      charsLeft -= value.length;
      if (prose.trim()) found.messages.add(prose.slice(0, MAX_MESSAGE_CHARS));
      if (page) found.page = true;
      if (!(quoted && skipQuoted)) visit(values, depth);
      return;
    }
    if (!isObject(value)) return;
    const items = readItems(value, MAX_ITEMS);
    if (items) {
      for (const item of items) visit(item, depth + 1);
      return;
    }
    addFields(found, value);
    const error = read(value, 'error');
    if (error) found.failed = true;
    // OAuth puts its code there.
    if (read(value, 'error_description')) addCode(found, error);
    for (const key of [...ERROR_KEYS, ...CONTENT_KEYS]) visit(read(value, key), depth + 1);
  }

  visit(body, 0);
  return found;
}
