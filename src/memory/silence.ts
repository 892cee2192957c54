import type { Latency } from './latency.ts';

/** An attempt that has had no output yet. */
export interface Waiter {
  readonly latency: Latency;
  readonly scope: string;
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

/**
 * The evidence that a route has gone silent. Any first output from the route voids it. Across scopes, each
 * tenant counts once, so that no one tenant can take a route from the rest.
 */
export class Silence {
  readonly waiters: Set<Waiter> = new Set();
  /** The one attempt that is finding out whether the cancelled ones only needed more time. */
  patientWaiter: Waiter | undefined;
  readonly #route: { readonly outputs: number };
  #outputs: number;
  #isOut = false;
  readonly #isAcrossScopes: boolean;
  /** Who gave up and who lost a race: the scopes, or else any distinct values. */
  readonly #giveUps = new Set<unknown>();
  readonly #losses = new Set<unknown>();
  readonly #reviewedAt = new Map<Latency, number>();

  constructor(route: { readonly outputs: number }, isAcrossScopes: boolean) {
    this.#isAcrossScopes = isAcrossScopes;
    this.#route = route;
    this.#outputs = route.outputs;
  }

  /** Callers keep giving up on the route before any limit of ours could pass. */
  get outlastsCallers(): boolean {
    this.#refresh();
    return this.#giveUps.size >= GIVE_UPS_THAT_COUNT;
  }

  get isOut(): boolean {
    return this.outlastsCallers || this.#isOut;
  }

  /** Weighs the attempts of one kind that are waiting now. */
  review(latency: Latency, now: number): void {
    const isDue = now - (this.#reviewedAt.get(latency) ?? Number.NEGATIVE_INFINITY) >= REVIEW_EVERY_MS;
    if (this.waiters.size < 2 || !isDue || this.isOut) return;
    this.#reviewedAt.set(latency, now);
    const waits = new Map<unknown, number>();
    for (const waiter of this.waiters) {
      const witness = this.#isAcrossScopes ? waiter.scope : waiter;
      const counts = waiter.latency === latency && this.#heardNothing(waiter) && !waits.has(witness);
      if (counts && waits.set(witness, waiter.waitedMs).size === WAITS_WEIGHED) break;
    }
    this.#isOut = waits.size > 1 && latency.isUnlikely([...waits.values()].sort((a, b) => b - a));
  }

  noteGiveUp(waiter: Waiter): void {
    this.#count(this.#giveUps, waiter, GIVE_UPS_THAT_COUNT);
  }

  /** Whether this lost race, with those before it, shows an outage. */
  noteLoss(waiter: Waiter): boolean {
    return this.#count(this.#losses, waiter, LOSSES_THAT_COUNT + Number(this.#isAcrossScopes));
  }

  /** A bench has taken over. Evidence that outlived it would race a route that has recovered. */
  clear(keepsGiveUps: boolean): void {
    this.#isOut = false;
    this.#losses.clear();
    if (!keepsGiveUps) this.#giveUps.clear();
  }

  remove(waiter: Waiter): void {
    this.waiters.delete(waiter);
    if (this.patientWaiter === waiter) this.patientWaiter = undefined;
  }

  #count(witnesses: Set<unknown>, waiter: Waiter, enough: number): boolean {
    this.#refresh();
    if (!this.#heardNothing(waiter)) return false;
    if (witnesses.size < enough) witnesses.add(this.#isAcrossScopes ? waiter.scope : witnesses.size);
    return witnesses.size >= enough;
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
