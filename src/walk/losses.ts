import { isTransient } from '../health/bench-time.ts';
import type { Failure } from './failure.ts';

/** An attempt that failed. `outcome` is set if the host returned it, so that the caller can be given it. */
export interface Loss<Outcome> {
  readonly order: number;
  readonly failure: Failure;
  readonly outcome: Outcome | undefined;
}

/** The failures of a race that could reach the caller. An error may hold a whole request, so no others are kept. */
export class Losses<Outcome> {
  #first: Loss<Outcome> | undefined;
  #firstTransient: Loss<Outcome> | undefined;
  /** One that ends the walk. A hedge's does so only once the earlier routes have failed too. */
  final: Loss<Outcome> | undefined;

  add(loss: Loss<Outcome>): void {
    const isBefore = (other: Loss<Outcome> | undefined): boolean => !other || loss.order < other.order;
    if (isBefore(this.#first)) this.#first = loss;
    if (isTransient(loss.failure.diagnosis.code) && isBefore(this.#firstTransient))
      this.#firstTransient = loss;
  }

  /** What the caller gets when routes run out. */
  toSurface(): Loss<Outcome> {
    const first = this.#first as Loss<Outcome>;
    // A bad answer from the first route is what the bare model would have given.
    if (first.failure.diagnosis.code === 'INVALID_OUTPUT') return first;
    // A transient error is the one that a retry could cure, so a dead backup's 401 must not mask it.
    return this.#firstTransient ?? first;
  }
}
