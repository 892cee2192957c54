import { expect, test } from 'vitest';
import { spentUntilMs } from '../../src/classify/index.ts';

const date = 'Mon, 01 Jun 2026 10:00:00 GMT';
const openai = (unit, remaining, reset, limit = '30000') => ({
  [`x-ratelimit-limit-${unit}`]: limit,
  [`x-ratelimit-remaining-${unit}`]: remaining,
  [`x-ratelimit-reset-${unit}`]: reset,
});
const anthropic = (unit, remaining, time) => ({
  date,
  [`anthropic-ratelimit-${unit}-remaining`]: remaining,
  [`anthropic-ratelimit-${unit}-reset`]: `2026-06-01T${time}Z`,
});

test.for([
  [undefined, {}],
  [undefined, { ...openai('requests', '1', '2s'), ...openai('tokens', '9000', '6m0s') }],
  [2000, { ...openai('requests', '0', '2s'), ...openai('tokens', '9000', '6m0s') }],
  [179_560, { ...openai('requests', '0', '2s'), ...openai('tokens', '40', '2m59.56s') }],
  [undefined, openai('tokens', '190', '3s', '200')],
  [undefined, openai('tokens', '-1', '0', '-1')],
  [undefined, openai('requests', '', '9s')],
  [undefined, openai('requests', '0', 'soon')],
  [10_000, { 'x-ratelimit-remaining-requests': '0' }],
  [45_000, anthropic('input-tokens', '0', '10:00:45')],
  [undefined, anthropic('requests', '0', '09:59:00')],
  [7000, { 'RateLimit-Remaining': '0', 'RateLimit-Reset': '7' }],
  [30_000, { date, 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(Date.parse(date) + 30_000) }],
  [30_000, { ratelimit: '"day";r=90;t=600, "minute";r=0;t=30' }],
  [5000, { ratelimit: 'limit=10, remaining=0, reset=5' }],
  [undefined, { ratelimit: '"minute";r=05;t=30' }],
])('%s ms from %j', ([wait, headers]) => {
  expect(spentUntilMs(headers)).toBe(wait);
  expect(spentUntilMs(new Headers(headers))).toBe(wait);
});
