const SHARE_OF_CALLS = 0.1;
const FIRST_TOKENS = 8;
const MOST_TOKENS = 16;
/** A call's third attempt may borrow, or hedges that hang would hold every token. */
const MOST_BORROWED = 4;
/** With no traffic nothing refills the budget, and a call must not wait for ever because of that. */
const SPARE_EVERY_MS = 120_000;

/** Limits the hedges that do not win, so that racing cannot deepen an outage. */
export class HedgeBudget {
  #tokens = FIRST_TOKENS;
  #takenAt = Number.NEGATIVE_INFINITY;

  noteCall(): void {
    this.#add(SHARE_OF_CALLS);
  }

  take(now: number, mayBorrow: boolean): boolean {
    const hasToken = this.#tokens >= 1 - (mayBorrow ? MOST_BORROWED : 0);
    if (!hasToken && now - this.#takenAt < SPARE_EVERY_MS) return false;
    if (hasToken) this.#tokens--;
    this.#takenAt = now;
    return true;
  }

  /** The hedge won, or became the call's only attempt, so it was no waste. */
  refund(): void {
    this.#add(1);
  }

  #add(tokens: number): void {
    this.#tokens = Math.min(this.#tokens + tokens, MOST_TOKENS);
  }
}
