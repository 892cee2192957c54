import type { Latency } from './latency.ts';

/** An attempt that has had no output yet. */
export interface Waiter {
  readonly latency: Latency;
  /** How many first outputs the route had given when the attempt began. */
  readonly outputsBefore: number;
  /** Without the time in which this process was blocked. */
  readonly waitedMs: number;
}

const GIVE_UPS_THAT_COUNT = 3;
const LOSSES_THAT_COUNT = 2;
/** More waits than this add nothing to the evidence. */
const WAITS_WEIGHED = 64;
const REVIEW_EVERY_MS = 100;

/** The evidence that a route has gone silent for one tenant. Any first output from the route voids it. */
export class Silence {
  readonly waiters: Set<Waiter> = new Set();
  /** The one attempt that is finding out whether the cancelled ones only needed more time. */
  patientWaiter: Waiter | undefined;
  readonly #route: { readonly outputs: number };
  #outputs: number;
  #isOut = false;
  #giveUps = 0;
  #losses = 0;
  readonly #reviewedAt = new Map<Latency, number>();

  constructor(route: { readonly outputs: number }) {
    this.#route = route;
    this.#outputs = route.outputs;
  }

  /** Callers keep giving up on the route before any limit of ours could pass. */
  get outlastsCallers(): boolean {
    this.#refresh();
    return this.#giveUps >= GIVE_UPS_THAT_COUNT;
  }

  get isOut(): boolean {
    return this.outlastsCallers || this.#isOut;
  }

  /** Weighs the attempts of one kind that are waiting now. */
  review(latency: Latency, now: number): void {
    const isDue = now - (this.#reviewedAt.get(latency) ?? Number.NEGATIVE_INFINITY) >= REVIEW_EVERY_MS;
    if (this.waiters.size < 2 || !isDue || this.isOut) return;
    this.#reviewedAt.set(latency, now);
    const waitsMs: number[] = [];
    for (const waiter of this.waiters) {
      const counts = waiter.latency === latency && this.#heardNothing(waiter);
      if (counts && waitsMs.push(waiter.waitedMs) === WAITS_WEIGHED) break;
    }
    this.#isOut = waitsMs.length > 1 && latency.isUnlikely(waitsMs.sort((a, b) => b - a));
  }

  noteGiveUp(waiter: Waiter): void {
    this.#refresh();
    if (this.#heardNothing(waiter)) this.#giveUps++;
  }

  /** Whether this lost race, with those before it, shows an outage. */
  noteLoss(waiter: Waiter): boolean {
    this.#refresh();
    return this.#heardNothing(waiter) && ++this.#losses >= LOSSES_THAT_COUNT;
  }

  /** A bench has taken over. Evidence that outlived it would race a route that has recovered. */
  clear(keepsGiveUps: boolean): void {
    this.#isOut = false;
    this.#losses = 0;
    if (!keepsGiveUps) this.#giveUps = 0;
  }

  remove(waiter: Waiter): void {
    this.waiters.delete(waiter);
    if (this.patientWaiter === waiter) this.patientWaiter = undefined;
  }

  #heardNothing(waiter: Waiter): boolean {
    return waiter.outputsBefore === this.#route.outputs;
  }

  #refresh(): void {
    if (this.#outputs === this.#route.outputs) return;
    this.#outputs = this.#route.outputs;
    this.clear(false);
  }
}
