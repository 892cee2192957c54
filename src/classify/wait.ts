import type { Evidence } from './evidence.ts';

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(?:ms|milli|毫秒)/, 1],
  [/^[s秒]/, 1000],
  [/^[m分]/, 60_000],
  [/^[h小]/, 3_600_000],
  [/^[d天]/, 86_400_000],
];
const PART = String.raw`(\d{1,10}(?:\.\d{1,12})?) ?(ms|milliseconds?|sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|[smhd]|毫秒|秒钟?|分钟|小时|天)(?![a-z])`;
const PARTS = new RegExp(PART, 'g');
const DURATION = `(?:${PART}(?:,? (?:and )?)?){1,4}`;
const ONLY_DURATION = new RegExp(`^${DURATION}$`);
/** "10 requests in 60 seconds" describes a window, not a wait. */
const STATED_WAIT = new RegExp(
  String.raw`(?:(?<!(?:requests?|tokens|calls|times) )\b(?:in|after|once)|\bwait(?: for)?|retry[_-]after|等待):? ?(?:about |approximately |at least |another |~)?(${DURATION})|(?<![\d.])(${DURATION})(?:之?后|before|later|until|from now)`,
);
const ABOUT_RETRYING = /retry|again|reset|wait|available|refresh|resume|cool|重试|再试|重置|恢复|等待/;
const RESET_HEADER = /rate-?limit.*reset/;

const FIGURES: readonly (readonly [name: string, unitMs: number])[] = [
  ['retry_after_ms', 1],
  ['retryDelay', 1000],
  ['quotaResetDelay', 1000],
  ['resets_in_seconds', 1000],
  ['reset_seconds', 1000],
  ['retry_after', 1000],
  ['retryAfter', 1000],
  ['retry_after_seconds', 1000],
  ['resets_at', 1000],
];

function durationMs(text: string): number {
  let total = 0;
  for (const [, amount, unit = ''] of text.matchAll(PARTS)) {
    total += Number(amount) * (UNITS.find(([pattern]) => pattern.test(unit))?.[1] ?? 0);
  }
  return total;
}

/** Reads a count of units, a duration such as `6m0s`, a Unix time or a date. */
export function waitMs(
  value: unknown,
  { headers }: Pick<Evidence, 'headers'>,
  unitMs = 1000,
): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return undefined;
  const text = String(value).slice(0, 100);
  if (ONLY_DURATION.test(text)) return durationMs(text);
  let moment = /\d\d:\d\d/.test(text) ? Date.parse(text) : Number.NaN;
  if (/^\d{1,14}(?:\.\d+)?$/.test(text)) {
    const amount = Number(text);
    if (amount < 1e9) return amount * unitMs;
    moment = amount < 1e12 ? amount * 1000 : amount;
  }
  // The server's own clock, where it gives one, keeps a skewed local clock out of the sum.
  const wait = moment - (Date.parse(headers.get('date') ?? '') || Date.now());
  return wait > 0 ? wait : undefined;
}

function fromText({ text }: Evidence): number | undefined {
  for (const sentence of text.split(/\. |[\n。]/)) {
    const match = ABOUT_RETRYING.test(sentence) ? STATED_WAIT.exec(sentence) : null;
    if (match) return durationMs(match[0]);
  }
  return undefined;
}

function rounded(wait: number | undefined): number | undefined {
  return wait === undefined ? undefined : Math.round(wait);
}

/** The wait that a `retry-after` header asks for, which holds for any kind of failure. */
export function retryAfterHeader(evidence: Evidence): number | undefined {
  const { headers } = evidence;
  const exact = headers.get('retry-after-ms') ?? headers.get('x-ms-retry-after-ms');
  return rounded(waitMs(exact, evidence, 1) ?? waitMs(headers.get('retry-after'), evidence));
}

/** The wait that a field of the body asks for. */
export function waitInField(evidence: Pick<Evidence, 'figures' | 'headers'>): number | undefined {
  const waits = FIGURES.map(([name, unitMs]) => waitMs(evidence.figures.get(name), evidence, unitMs));
  return rounded(waits.find(Boolean));
}

/** The wait that the body asks for, in a field or in words. */
export function waitInBody(evidence: Evidence): number | undefined {
  return waitInField(evidence) ?? rounded(fromText(evidence));
}

/** The time until every spent allowance is back. Counters with room left ride on all replies. */
export function waitForReset(evidence: Evidence): number | undefined {
  let longest: number | undefined;
  for (const [name, value] of evidence.headers) {
    if (name.length > 100 || !RESET_HEADER.test(name)) continue;
    if (Number(evidence.headers.get(name.replace('reset', 'remaining'))) > 0) continue;
    const wait = waitMs(value, evidence);
    if (wait !== undefined) longest = Math.max(longest ?? 0, wait);
  }
  return rounded(longest);
}
