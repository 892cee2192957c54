import type {
  Answer,
  AnswerStep,
  ErrorKind,
  ErrorOptions,
  ErrorStep,
  FaultOptions,
  FaultPoint,
  FaultStep,
  Step,
} from './types.ts';

const KIND_BY_STATUS: Readonly<Record<number, ErrorKind>> = {
  401: 'badKey',
  402: 'quota',
  403: 'badKey',
  404: 'notFound',
  413: 'overflow',
  429: 'rateLimit',
  503: 'overload',
  529: 'overload',
};

/** An error drops the chunks that a client has not read yet, so it gets a moment to read them. */
const PAUSE_BEFORE_CUT_MS = 20;

export function answer(options: Answer = {}): AnswerStep {
  return { type: 'answer', ...options };
}

/** A normal stop with no text, reasoning or tool call. */
export function empty(): AnswerStep {
  return answer({ text: '' });
}

/** That status, with the body that the request's wire gives it. */
export function httpError(status: number, options: ErrorOptions = {}): ErrorStep {
  if (!Number.isInteger(status) || status < 200 || status > 599) {
    throw new RangeError(`httpError needs a status from 200 to 599, not ${status}`);
  }
  const kind = KIND_BY_STATUS[status] ?? (status >= 400 && status < 500 ? 'invalid' : 'server');
  return { type: 'error', kind, status, ...options };
}

function named(kind: ErrorKind): (options?: ErrorOptions) => ErrorStep {
  return (options) => ({ type: 'error', kind, ...options });
}

export const rateLimit = named('rateLimit');
export const quotaExceeded = named('quota');
export const overloaded = named('overload');
export const badKey = named('badKey');
export const contextOverflow = named('overflow');
export const contentFilter = named('filter');

/** An error event inside a 200 stream. A plain request gets a 200 with the error as its body. */
export function streamError(
  after: FaultPoint = 'preamble',
  { error = overloaded(), ...options }: FaultOptions & { error?: ErrorStep } = {},
): FaultStep {
  return { type: 'streamError', after, error, ...options };
}

/** Goes silent and keeps the connection open. */
export function stall(after: FaultPoint = 'request', options: FaultOptions = {}): FaultStep {
  return { type: 'stall', after, ...options };
}

/** Destroys the socket. */
export function cut(after: FaultPoint = 'text', options: FaultOptions = {}): FaultStep {
  return { type: 'cut', after, pauseMs: PAUSE_BEFORE_CUT_MS, ...options };
}

/** Resets the connection before any header. */
export function reset(): FaultStep {
  return cut('request', { pauseMs: 0 });
}

/** Ends the response cleanly, with no finish marker. */
export function endEarly(after: FaultPoint = 'text', options: FaultOptions = {}): FaultStep {
  return { type: 'end', after, ...options };
}

/** Breaks the JSON of one chunk and then carries on. */
export function malformed(after: FaultPoint = 'text', options: FaultOptions = {}): FaultStep {
  return { type: 'malformed', after, ...options };
}

/** The preamble, then `count` pings or empty deltas (no end by default), and never any output. */
export function bookkeepingOnly({ everyMs = 1000, count = Infinity } = {}): FaultStep {
  return { type: 'bookkeeping', after: 'preamble', everyMs, count };
}

/** `down` for `ms` from the first request that reaches this step, and `well` from then on. */
export function downFor(ms: number, down: Step = overloaded(), well: Step = answer()): Step {
  let since: number | undefined;
  return ({ at }) => {
    since ??= at;
    return at - since < ms ? down : well;
  };
}
