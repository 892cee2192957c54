import { didYouMean, folded } from '../near-miss.ts';
import type { HedgeDelay, TimeLimit } from '../types.ts';
import { converted, type Schema, scalar } from './schema.ts';

/** A longer delay overflows `setTimeout`, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const NUMERIC = /^\+?(\d+(_\d+)*|\d{1,3}(,\d{3})+)(\.\d{1,2})?(e\+?\d+)?$/i;
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)$/;
const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const OR_A_TIME = 'or a time such as 20s or 5m';

const lowered = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);

export const anything = scalar({}, (value) => value);

/** Text, where a bare number counts as its digits. */
export function textOr(message: string): Schema<string> {
  return scalar({ type: 'string' }, (value, refuse) =>
    typeof value === 'string' || Number.isFinite(value) ? String(value).trim() : refuse(message),
  );
}

export const text = textOr('must be text');

/** Text that ends up in log lines and health keys. */
export const name = converted(text, (value, refuse) => {
  if (value.length > 512) return refuse('is longer than 512 characters');
  return /\p{Cc}/u.test(value) ? refuse('must be one line of text') : value;
});

/** NaN for anything but a finite number, which may be quoted. */
function toNumber(value: unknown): number {
  const isQuoted = typeof value === 'string' && NUMERIC.test(value.trim());
  const number = isQuoted ? Number(value.replace(/[_,]/g, '')) : value;
  return Number.isFinite(number) ? (number as number) : Number.NaN;
}

export function wholeNumber(least: number): Schema<number> {
  return scalar({ type: 'integer', minimum: least }, (value, refuse) => {
    const number = toNumber(value);
    return Number.isSafeInteger(number) && number >= least
      ? number
      : refuse(`must be a whole number, ${least} or more`);
  });
}

export const positiveNumber = scalar({ type: 'number', exclusiveMinimum: 0 }, (value, refuse) =>
  toNumber(value) > 0 ? toNumber(value) : refuse('must be a number above 0'),
);

function toMilliseconds(value: unknown): number {
  const [, count, unit] = (typeof value === 'string' && DURATION.exec(value.trim())) || [];
  return toNumber(unit ? Math.round(Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS]) : value);
}

const TIME_JSON = { definition: 'time', type: ['number', 'string'], minimum: 0, pattern: DURATION.source };

export const milliseconds = scalar(TIME_JSON, (value, refuse) => {
  const ms = toMilliseconds(value);
  if (ms >= 0) return ms;
  return refuse(ms < 0 ? 'must not be negative' : `must be a number of milliseconds, ${OR_A_TIME}`);
});

function toBoolean(value: unknown): boolean | undefined {
  const word = lowered(value);
  if (word === true || word === 'true' || word === 'yes' || word === 'on') return true;
  return word === false || word === 'false' || word === 'no' || word === 'off' ? false : undefined;
}

export const flag = scalar(
  { type: 'boolean' },
  (value, refuse) => toBoolean(value) ?? refuse('must be true or false'),
);

/** A time that a timer can wait, `false` for off, or one of `words`. */
function delayOr<const Word extends string = never>(...words: Word[]): Schema<number | false | Word> {
  const choices = [...words, 'off'];
  return scalar({ anyOf: [TIME_JSON, { enum: [...choices, false] }] }, (value, refuse) => {
    if (value === Number.POSITIVE_INFINITY || lowered(value) === 'none' || toBoolean(value) === false)
      return false;
    const ms = toMilliseconds(value);
    if (ms >= 0 && ms <= LONGEST_TIMER_MS) return ms;
    return (
      words.find((word) => word === lowered(value)) ??
      refuse(
        `must be "${choices.join('", "')}" or a number of milliseconds up to ${LONGEST_TIMER_MS}, ${OR_A_TIME}`,
      )
    );
  });
}

export const timeLimit: Schema<TimeLimit> = converted(delayOr(), (limit) => limit || false);

/** Unlike a time limit, 0 is not off: both routes start together. */
export const hedgeDelay: Schema<HedgeDelay> = delayOr('auto');

/** One of a few words, in any letter case. */
export function oneOf<const Word extends string>(...words: Word[]): Schema<Word> {
  return scalar({ enum: words }, (value, refuse) => {
    const typed = typeof value === 'string' ? value : '';
    return (
      words.find((word) => folded(word) === folded(typed)) ??
      refuse(`must be one of ${words.join(', ')}${didYouMean(typed, words)}`)
    );
  });
}
