import { clamp } from '../clamp.ts';
import { SAME_EVENT_MS } from './store.ts';

/** Each attempt's weight in the failure rate, which so covers about the last 25. */
const WEIGHT = 0.04;
/** Even a route that has never failed is taken to fail this often. */
const LEAST_RATE = 0.02;
/** The same for breaks that were resumed. They cost little, so it takes more of them to bench. */
const LEAST_RESUMED_RATE = 0.35;
const RATE_AFTER_CHANCE = 0.35;
const MOST_RATE = 0.5;
/** The share of calls that benches caused by chance may send to a lesser model. */
const MOST_DIVERTED = 0.002;
const ENDINGS_KEPT = 256;

export interface FailedAttempt {
  /** The attempt's place in the order of starting. */
  readonly position: number;
  readonly failedAt: number;
  readonly resumed: boolean;
}

interface Counted extends FailedAttempt {
  readonly startedSoFar: number;
}

/**
 * Tells an outage from a steady share of errors. Attempts are taken in the order in which they began, since
 * errors come back sooner or later than answers do. An outage is a run of failures too long for chance.
 */
export class FailureRuns {
  /** Attempts that have had neither output nor an ending. */
  pending = 0;
  #started = 0;
  #rate = 0;
  /** By position. `null` is an attempt that showed nothing, and neither breaks a run nor adds to it. */
  #endings: Map<number, Counted | null> | undefined;

  /** Returns the attempt's position. */
  start(): number {
    this.#rate *= 1 - WEIGHT;
    return ++this.#started;
  }

  skip(position: number): void {
    if (this.#endings) this.#keep(position, null);
  }

  /** Counts a failure, and says whether it completes a run. `elsewhere` failures came just before, in the fleet. */
  fail(attempt: FailedAttempt, elsewhere: number): boolean {
    this.#rate += WEIGHT;
    this.#keep(attempt.position, { ...attempt, startedSoFar: this.#started });
    const run = [...this.#neighbours(attempt.position, -1), ...this.#neighbours(attempt.position + 1, 1)];
    const firstFailure = Math.min(...run.map(({ failedAt }) => failedAt));
    const seenAt = Math.min(...run.map(({ startedSoFar }) => startedSoFar));
    // Attempts that were all under way when one connection dropped are one event.
    const isOneEvent =
      run.every(({ position }) => position <= seenAt) && attempt.failedAt - firstFailure < SAME_EVENT_MS;
    const length = (isOneEvent ? 1 : run.length) + elsewhere;
    const ownShare = run.reduce(
      (sum, { startedSoFar }) => sum + WEIGHT * (1 - WEIGHT) ** (this.#started - startedSoFar),
      0,
    );
    const least = attempt.resumed ? LEAST_RESUMED_RATE : LEAST_RATE;
    const usualRate = clamp(this.#rate - ownShare, least, MOST_RATE);
    // A bench lasts until a probe answers, so it diverts about as many calls as are waiting now.
    return usualRate ** length * (this.pending + 2) < MOST_DIVERTED;
  }

  /** A bench that ends at once was chance, on a route that fails often. One that lasted was an outage. */
  noteRecovery(wasChance: boolean): void {
    this.#rate = wasChance ? Math.max(this.#rate, RATE_AFTER_CHANCE) : 0;
    this.#endings = undefined;
  }

  #keep(position: number, ending: Counted | null): void {
    this.#endings ??= new Map();
    this.#endings.set(position, ending);
    if (this.#endings.size > ENDINGS_KEPT) this.#endings.delete(this.#endings.keys().next().value as number);
  }

  *#neighbours(from: number, step: number): Iterable<Counted> {
    for (let position = from; this.#endings?.has(position); position += step) {
      const ending = this.#endings.get(position);
      if (ending) yield ending;
    }
  }
}
