import type { Diagnosis } from '../classify/types.ts';
import type { Policy } from '../config/types.ts';
import {
  briefBenchMs,
  cooldownOf,
  isLasting,
  refusedBenchMs,
  resumedBenchMs,
  statedBenchMs,
} from './bench-time.ts';
import { type HealthRecord, SAME_EVENT_MS } from './store.ts';

/** One failure, with what is needed to weigh it. */
export interface Evidence {
  readonly diagnosis: Diagnosis;
  /** The attempt began after the last failure was known, and was no last resort. */
  readonly isFresh: boolean;
  /** Other failures bear it out. */
  readonly isConfirmed: boolean;
  /** What probing the route would cost a caller like this one. */
  readonly probeCost: 'nothing' | 'a resume' | 'a wait';
  readonly hungMs: number;
  readonly callsPerSecond: number;
}

type Bench = Pick<HealthRecord, 'strikes' | 'until'>;

function outageBenchMs({ diagnosis, probeCost, callsPerSecond, hungMs }: Evidence, strikes: number): number {
  if (probeCost === 'nothing') return refusedBenchMs(diagnosis.code, strikes);
  return probeCost === 'a resume' ? resumedBenchMs(strikes) : briefBenchMs(strikes, callsPerSecond, hungMs);
}

/** A shorter bench never cuts a longer one, and concurrent failures count as one. */
function extend(
  prior: HealthRecord | undefined,
  next: Bench,
  isFresh: boolean,
  now: number,
): Bench | undefined {
  if (!prior) return next;
  if (!isFresh && prior.until > now && next.until < prior.until + SAME_EVENT_MS) return undefined;
  return { strikes: next.strikes, until: Math.max(prior.until, next.until) };
}

/** A route's bench after a failure, or undefined if the failure adds nothing to `prior`. */
export function benchAfter(
  evidence: Evidence,
  prior: HealthRecord | undefined,
  policy: Policy,
  now: number,
): Bench | undefined {
  const { diagnosis, isFresh, isConfirmed } = evidence;
  const isBenched = prior !== undefined && prior.until > 0;
  let strikes = (prior?.strikes ?? 0) + (isFresh || !isBenched ? 1 : 0);
  if (policy.recovery !== 'adaptive')
    return extend(prior, { strikes, until: now + cooldownOf(policy, strikes) }, isFresh, now);

  if (isLasting(diagnosis.code) && !(isBenched && isLasting(prior.code))) strikes = 1;
  const statedMs = statedBenchMs(policy, diagnosis, strikes);
  const benches = isBenched ? isFresh : isConfirmed;
  if (statedMs !== undefined && (diagnosis.certain || benches))
    return extend(prior, { strikes, until: now + statedMs }, isFresh, now);
  if (!benches) return prior ? undefined : { strikes: 1, until: 0 };
  strikes = Math.max(strikes, 2);
  return extend(prior, { strikes, until: now + outageBenchMs(evidence, strikes) }, true, now);
}
