import QuickLRU from 'quick-lru';
import type { Fallbacks } from '../../../src/index.ts';
import type { WireResponse } from './events.ts';

// A resumed response keeps the id that its stream began with, since the client's helpers refuse a change of id.
// No provider holds that answer as the caller has it, so it is kept here.

const MOST_IDS = 10_000;
const MOST_CHARACTERS = 32 * 1024 * 1024;

export interface Exchange {
  readonly input: readonly object[];
  readonly response: WireResponse;
}

export class ResumedStore {
  /** Ids outlive their exchanges, so that one whose content is gone gets a clear error. */
  readonly #ids = new QuickLRU<string, true>({ maxSize: MOST_IDS });
  /** As JSON, which the caller cannot change afterwards and whose size is known. Oldest first. */
  readonly #exchanges = new Map<string, string>();
  #characters = 0;

  has(key: string): boolean {
    return this.#ids.has(key) || this.#exchanges.has(key);
  }

  get(key: string): Exchange | undefined {
    const json = this.#exchanges.get(key);
    return json === undefined ? undefined : JSON.parse(json);
  }

  set(key: string, exchange: Exchange): void {
    const json = JSON.stringify(exchange);
    this.delete(key);
    this.#ids.set(key, true);
    if (json.length > MOST_CHARACTERS) return;
    this.#exchanges.set(key, json);
    this.#characters += json.length;
    for (const oldest of this.#exchanges.keys()) {
      if (this.#characters <= MOST_CHARACTERS) break;
      this.delete(oldest);
    }
  }

  delete(key: string): void {
    this.#characters -= this.#exchanges.get(key)?.length ?? 0;
    this.#exchanges.delete(key);
  }
}

export const resumedStores: WeakMap<Fallbacks, ResumedStore> = new WeakMap();
