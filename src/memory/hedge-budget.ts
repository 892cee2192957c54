const SHARE_OF_CALLS = 0.1;
const FIRST_TOKENS = 8;
const MOST_TOKENS = 16;
const WINS_THAT_COUNT = 4;
/** A call's third attempt may borrow, or hedges that hang would hold every token. */
const MOST_BORROWED = 4;
/** With no traffic nothing refills the budget, and a call must not wait for ever because of that. */
const SPARE_EVERY_MS = 120_000;

/** Limits the hedges that do not win, so that racing cannot deepen an outage. */
export class HedgeBudget {
  #tokens = FIRST_TOKENS;
  #winsInRow = 0;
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
  refund(hasWon: boolean): void {
    // While every hedge wins, each lets another start, so that many calls that hang do not queue for tokens.
    this.#add(hasWon && ++this.#winsInRow > WINS_THAT_COUNT ? 2 : 1);
  }

  noteWaste(): void {
    this.#winsInRow = 0;
  }

  #add(tokens: number): void {
    this.#tokens = Math.min(this.#tokens + tokens, MOST_TOKENS);
  }
}
