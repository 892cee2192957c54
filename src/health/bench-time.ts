import { clamp } from '../clamp.ts';
import type { Diagnosis, FailureCode } from '../classify/types.ts';
import type { Policy } from '../config/types.ts';

const SECOND = 1_000;
const HOUR_MS = 3_600_000;
const FIRST_LASTING_MS = 5 * SECOND;
/** A wait that was read from a message's words may be an echo of the prompt. */
const LONGEST_UNCERTAIN_WAIT_MS = 60 * SECOND;

export const isLasting = (code: FailureCode): boolean =>
  code === 'AUTH' || code === 'QUOTA' || code === 'MODEL_NOT_FOUND';

/** The route is down or out of reach, and has not said for how long. */
export const isOutage = (code: FailureCode): boolean =>
  code === 'SERVER' || code === 'TIMEOUT' || code === 'TRANSPORT';

export const isTransient = (code: FailureCode): boolean => code === 'RATE_LIMIT' || isOutage(code);

const doubled = (ms: number, times: number): number => ms * 2 ** clamp(times, 0, 32);

/** The bench under `timer` and `half-open`, which any failure earns. */
export function cooldownOf({ recovery, cooldownMs }: Policy, strikes: number): number {
  if (recovery === 'timer') return cooldownMs;
  return Math.max(cooldownMs, Math.min(doubled(cooldownMs, strikes - 1), HOUR_MS));
}

/** The bench for a failure that says how long it will last, or that will last until someone acts. */
export function statedBenchMs(policy: Policy, failure: Diagnosis, strikes: number): number | undefined {
  const { code, retryAfterMs = 0, certain } = failure;
  if (isLasting(code)) {
    const longest = Math.max(policy.cooldownMs, certain ? Math.min(retryAfterMs, HOUR_MS) : 0);
    return Math.min(doubled(FIRST_LASTING_MS, strikes - 1), longest);
  }
  if (code !== 'RATE_LIMIT' || !retryAfterMs) return undefined;
  return Math.min(retryAfterMs, certain ? HOUR_MS : LONGEST_UNCERTAIN_WAIT_MS);
}

/** The time until a copy of a call probes the route again. A refusal is not billed, so it stays short for long. */
export function refusedBenchMs(code: FailureCode, strikes: number): number {
  const usual = code === 'RATE_LIMIT' ? 2 * SECOND : SECOND / 2;
  // The first probes come sooner, since the bench may be due to chance.
  return Math.round(Math.min(doubled(usual / 4, strikes - 2), usual * 1.005 ** strikes, 15 * SECOND));
}

/**
 * The time until a caller's own request probes the route again. Each such probe of a dead route slows one
 * call, and each second that a recovered route stays benched harms a second of traffic. The sum is least when
 * the bench shrinks with the square root of the rate. An attempt that hung tells how the route was when it
 * began, so the time that it hung counts as served, for up to half of the bench.
 */
export function briefBenchMs(strikes: number, callsPerSecond: number, hungMs: number): number {
  const atOnePerSecond = Math.min(doubled(6 * SECOND, strikes - 2) + hungMs, 20 * SECOND);
  const scaled = atOnePerSecond / Math.sqrt(callsPerSecond);
  const left = Math.round(scaled - Math.min(hungMs, scaled / 2));
  return clamp(left, SECOND, 25 * SECOND);
}

/** The same after a break that was resumed, which costs its caller little. */
export const resumedBenchMs = (strikes: number): number =>
  Math.min(doubled(SECOND, strikes - 2), 20 * SECOND);

/** How long a probe that the provider has accepted, and may bill, keeps the next one from starting. */
export function silentProbeGapMs(benchAgeMs: number, callsPerSecond: number, promptSize: number): number {
  const byAge = clamp(benchAgeMs / 60, 2 * SECOND, 60 * SECOND);
  // With more traffic, a probe is a smaller share of the bill and a late return harms more calls.
  const byRate = clamp(Math.sqrt(callsPerSecond), 1, 4);
  const bySize = clamp(promptSize / 40_000, 1, 15);
  return (byAge / byRate) * bySize;
}
