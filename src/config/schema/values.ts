import * as z from 'zod/mini';
import { didYouMean, folded } from '../near-miss.ts';
import type { HedgeDelay, TimeLimit } from '../types.ts';
import { converted, tidied } from './structure.ts';

/** A longer delay overflows `setTimeout`, which then fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const NUMERIC = /^\+?(\d+(_\d+)*|\d{1,3}(,\d{3})+)(\.\d{1,2})?(e\+?\d+)?$/i;

const lowered = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);

/** Text, where a bare number counts as its digits. */
export function textOr(message: string): z.ZodMiniType<string> {
  return tidied(
    (value) => (Number.isFinite(value) ? String(value) : typeof value === 'string' ? value.trim() : value),
    z.string({ error: ({ input }) => (input === undefined ? 'is missing' : message) }),
  );
}

export const text = textOr('must be text');

/** Text that ends up in log lines and health keys. */
export const name = converted(text, (value, refuse) => {
  if (value.length > 512) return refuse('is longer than 512 characters');
  return /\p{Cc}/u.test(value) ? refuse('must be one line of text') : value;
});

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && NUMERIC.test(value.trim()) ? Number(value.replace(/[_,]/g, '')) : value;
}

export function wholeNumber(
  least: number,
  message = `must be a whole number, ${least} or more`,
): z.ZodMiniType<number> {
  return tidied(toNumber, z.int(message).check(z.gte(least, message)));
}

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)$/;

function toMilliseconds(value: unknown): unknown {
  const [, count, unit] = (typeof value === 'string' && DURATION.exec(value.trim())) || [];
  return unit ? Math.round(Number(count) * UNIT_MS[unit as keyof typeof UNIT_MS]) : toNumber(value);
}

export const positiveNumber = tidied(
  toNumber,
  z.number('must be a number above 0').check(z.gt(0, 'must be a number above 0')),
);

export const milliseconds = tidied(
  toMilliseconds,
  z
    .number('must be a number of milliseconds, or a time such as 20s or 5m')
    .check(z.gte(0, 'must not be negative')),
);

function toBoolean(value: unknown): unknown {
  const word = lowered(value);
  if (word === 'true' || word === 'yes' || word === 'on') return true;
  return word === 'false' || word === 'no' || word === 'off' ? false : value;
}

export const flag = tidied(toBoolean, z.boolean('must be true or false'));

const LIMIT_MESSAGE = `must be "off" or a number of milliseconds up to ${LONGEST_TIMER_MS}`;

export const timeLimit: z.ZodMiniType<TimeLimit> = converted(
  tidied(
    (value) =>
      value === Number.POSITIVE_INFINITY || lowered(value) === 'none'
        ? false
        : toBoolean(toMilliseconds(value)),
    z.union(
      [
        z.number().check(z.gte(0, LIMIT_MESSAGE), z.lte(LONGEST_TIMER_MS, LIMIT_MESSAGE)),
        z.literal([false, 'off'], LIMIT_MESSAGE),
      ],
      LIMIT_MESSAGE,
    ),
  ),
  (limit) => (limit === 'off' || limit === 0 ? false : limit),
);

const HEDGE_MESSAGE = `must be "auto", "off" or a number of milliseconds up to ${LONGEST_TIMER_MS}`;

/** Unlike a time limit, 0 is not off: both routes start together. */
export const hedgeDelay: z.ZodMiniType<HedgeDelay> = converted(
  tidied(
    (value) => (lowered(value) === 'auto' ? 'auto' : toBoolean(toMilliseconds(value))),
    z.union(
      [
        z.number().check(z.gte(0, HEDGE_MESSAGE), z.lte(LONGEST_TIMER_MS, HEDGE_MESSAGE)),
        z.literal([false, 'off', 'auto'], HEDGE_MESSAGE),
      ],
      HEDGE_MESSAGE,
    ),
  ),
  (delay) => (delay === 'off' ? false : delay),
);

/** One of a few words, in any letter case. */
export function oneOf<const Word extends string>(...words: Word[]): z.ZodMiniType<Word> {
  return tidied(
    (value) => (typeof value === 'string' && words.find((word) => folded(word) === folded(value))) || value,
    z.enum(words, {
      error: ({ input }) =>
        `must be one of ${words.join(', ')}${typeof input === 'string' ? didYouMean(input, words) : ''}`,
    }),
  );
}
