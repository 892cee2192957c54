import { driverOf } from './client.ts';
import type { RedisClient } from './driver.ts';
import { type Change, Exchange, type Position, START } from './exchange.ts';
import { fieldOf, PAGE_SIZE, type SharedEntry, type SharedFailure } from './format.ts';

export type FailedEntry = SharedEntry & { failure: SharedFailure };

/** Reads and clears a fleet's health from outside. It never takes a turn to probe. */
export class Inspector {
  readonly #exchange: Exchange;
  #position: Position = START;

  constructor(client: RedisClient, prefix: string) {
    this.#exchange = new Exchange(driverOf(client), prefix);
  }

  async failures(): Promise<FailedEntry[]> {
    const found = new Map<string, SharedEntry>();
    this.#position = START;
    for (let hasMore = true; hasMore; ) {
      const news = await this.#exchange.send([], this.#position);
      for (const entry of news.entries) found.set(fieldOf(entry.scope, entry.routeId), entry);
      ({ hasMore, position: this.#position } = news);
    }
    return [...found.values()].filter((entry): entry is FailedEntry => entry.failure !== undefined);
  }

  /** Clears as a success does, so running instances hear of it. A failure reported since then stays. */
  async clear(entries: readonly FailedEntry[]): Promise<void> {
    const changes = entries.map(({ scope, routeId, failure }): [string, Change] => [
      fieldOf(scope, routeId),
      { clear: [failure.id] },
    ]);
    for (let start = 0; start < changes.length; start += PAGE_SIZE) {
      const news = await this.#exchange.send(changes.slice(start, start + PAGE_SIZE), this.#position);
      this.#position = news.position;
    }
  }
}
