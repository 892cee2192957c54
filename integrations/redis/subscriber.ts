import type { Driver, Subscription } from './driver.ts';

const FIRST_REOPEN_MS = 1_000;
/** A server that refuses every subscription is asked this seldom. */
const LAST_REOPEN_MS = 60_000;

/**
 * Says when the fleet's health may have changed. A message is only ever a reason to read the keys, so one that
 * is forged, late or from another database of the same server does no harm.
 */
export class Subscriber {
  isListening = false;
  readonly #driver: Driver;
  readonly #onNews: (message?: string) => void;
  #subscription: Subscription | undefined;
  #openedAt = -Infinity;
  #refusals = 0;

  constructor(driver: Driver, onNews: (message?: string) => void) {
    this.#driver = driver;
    this.#onNews = onNews;
  }

  /** Does nothing if it is open, or was tried a moment ago. */
  open(channel: string): void {
    const pauseMs = Math.min(FIRST_REOPEN_MS * 2 ** this.#refusals, LAST_REOPEN_MS);
    if (this.#subscription || performance.now() - this.#openedAt < pauseMs) return;
    this.#openedAt = performance.now();
    // Whatever was published while nobody listened has to be fetched.
    const thenFetch = (step: () => void) => (): void => {
      if (this.#subscription !== subscription) return;
      step();
      this.#onNews();
    };
    const onLost = thenFetch(() => {
      this.#refusals = this.isListening ? 0 : this.#refusals + 1;
      this.#drop();
    });
    const onStarted = thenFetch(() => {
      this.isListening = true;
    });
    const subscription = this.#driver.subscribe(channel, this.#onNews, onLost);
    this.#subscription = subscription;
    subscription.started.then(onStarted, onLost);
  }

  close(): void {
    this.#drop();
    this.#openedAt = -Infinity;
  }

  #drop(): void {
    const subscription = this.#subscription;
    this.#subscription = undefined;
    this.isListening = false;
    subscription?.close();
  }
}
