import { readHeaders } from './read.ts';
import type { RawFailure } from './types.ts';
import { waitMs } from './wait.ts';

/** Each counter's reset and limit are under the same name, with that word in place of `remaining`. */
const COUNTERS = [
  ...['requests', 'tokens', 'requests-day', 'tokens-minute'].map((unit) => `x-ratelimit-remaining-${unit}`),
  ...['requests', 'tokens', 'input-tokens', 'output-tokens'].map(
    (unit) => `anthropic-ratelimit-${unit}-remaining`,
  ),
  'x-ratelimit-remaining',
  'ratelimit-remaining',
];
/** The IETF drafts' single header: `"hour";r=0;t=30, "day";r=9;t=600`, or earlier `limit=9, remaining=0, reset=30`. */
const COMBINED = 'ratelimit';
const NONE_LEFT = /\b(?:r|remaining)=0(?!\d)/;
const SECONDS_TO_RESET = /\b(?:t|reset)=(\d+)/;
const WATCHED = new Set([...COUNTERS, COMBINED]);

/** Fewer tokens than this serve next to no request. */
const USEFUL_TOKENS = 256;
/** Azure may name no reset. It counts over windows as short as this. */
const UNSTATED_RESET_MS = 10_000;

function isLow(name: string, value: unknown): boolean {
  if (value === null || value === undefined || value === '') return false;
  if (name === COMBINED) return NONE_LEFT.test(String(value));
  // Azure sends -1 for a counter that it does not keep.
  const left = Number(value);
  return left >= 0 && left < (name.includes('tokens') ? USEFUL_TOKENS : 1);
}

function anyLow(headers: NonNullable<RawFailure['headers']>): boolean {
  if (typeof headers.get === 'function') {
    for (const name of WATCHED) if (isLow(name, (headers as Headers).get(name))) return true;
    return false;
  }
  for (const key in headers) {
    const name = key.toLowerCase();
    if (WATCHED.has(name) && isLow(name, (headers as Record<string, unknown>)[key])) return true;
  }
  return false;
}

function counterWait(name: string, headers: ReadonlyMap<string, string>): number {
  const left = headers.get(name);
  if (!isLow(name, left)) return 0;
  // A small allowance is low even when it is full.
  if (Number(left) > Number(headers.get(name.replace('remaining', 'limit'))) / 10) return 0;
  const reset = headers.get(name.replace('remaining', 'reset'));
  return reset === undefined ? UNSTATED_RESET_MS : (waitMs(reset, { headers }) ?? 0);
}

function combinedWaits(value = ''): number[] {
  return (value.includes(';') ? value.split(',') : [value])
    .filter((policy) => NONE_LEFT.test(policy))
    .map((policy) => Number(SECONDS_TO_RESET.exec(policy)?.[1] ?? UNSTATED_RESET_MS / 1000) * 1000);
}

/** How long until a route can serve again, if the headers of its good answer say that it has nothing left. */
export function spentUntilMs(headers: RawFailure['headers']): number | undefined {
  if (!headers || !anyLow(headers)) return undefined;
  const all = readHeaders(headers);
  const waits = [...COUNTERS.map((name) => counterWait(name, all)), ...combinedWaits(all.get(COMBINED))];
  return Math.ceil(Math.max(...waits)) || undefined;
}
