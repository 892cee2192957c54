/** Callers who wait for the link to come to rest, each for a limited time. */
export class Waits {
  readonly #waiting = new Set<(outcome: boolean) => void>();

  /** Resolves to false if the time runs out. */
  upTo(ms: number): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (outcome: boolean): void => {
        clearTimeout(timer);
        this.#waiting.delete(finish);
        resolve(outcome);
      };
      // A reply that arrived while the process was busy still counts.
      const timer = setTimeout(() => setImmediate(finish, false), ms);
      this.#waiting.add(finish);
    });
  }

  finish(outcome: boolean): void {
    for (const finish of this.#waiting) finish(outcome);
  }
}
