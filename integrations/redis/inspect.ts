import { randomUUID } from 'node:crypto';
import type { HealthRecord } from '../../src/health/store.ts';
import { driverOf } from './client.ts';
import type { RedisClient } from './driver.ts';
import { type Change, Exchange, type Position, START } from './exchange.ts';
import { fieldOf, hashScope, PAGE_SIZE, type SharedEntry, type SharedFailure } from './format.ts';

export type FailedEntry = SharedEntry & { failure: SharedFailure };

/** Reads and changes a fleet's health from outside. It never takes a turn to probe. */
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

  add(records: readonly HealthRecord[]): Promise<void> {
    return this.#send(
      records.map((record) => [
        fieldOf(hashScope(record.scope), record.routeId),
        { failure: { id: randomUUID(), record } },
      ]),
    );
  }

  /** Clears as a success does, so running instances hear of it. A failure reported since then stays. */
  clear(entries: readonly FailedEntry[]): Promise<void> {
    return this.#send(
      entries.map(({ scope, routeId, failure }) => [fieldOf(scope, routeId), { clear: [failure.id] }]),
    );
  }

  async #send(changes: readonly [string, Change][]): Promise<void> {
    for (let start = 0; start < changes.length; start += PAGE_SIZE) {
      const news = await this.#exchange.send(changes.slice(start, start + PAGE_SIZE), this.#position);
      this.#position = news.position;
    }
  }
}
