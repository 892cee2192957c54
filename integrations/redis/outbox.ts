import type { Change } from './exchange.ts';
import { MAX_ENTRIES, PAGE_SIZE } from './format.ts';

/** The first failures cleared are kept beside the last, since Redis may still hold one of them. */
function combine(earlier: Change | undefined, later: Change): Change {
  return {
    clear: later.clear
      ? [...new Set([...(earlier?.clear?.slice(0, 2) ?? []), ...later.clear])]
      : earlier?.clear,
    failure: later.failure ?? (later.clear ? undefined : earlier?.failure),
    probe: later.probe ?? earlier?.probe,
  };
}

/** The changes that Redis has yet to hear of: one for each route, however long an outage lasts. */
export class Outbox {
  readonly #changes = new Map<string, Change>();

  get isEmpty(): boolean {
    return this.#changes.size === 0;
  }

  add(field: string, change: Change): void {
    const earlier = this.#changes.get(field);
    if (earlier || this.#changes.size < MAX_ENTRIES) this.#changes.set(field, combine(earlier, change));
  }

  /** Whether this instance knows better than Redis how the route stands. */
  hasVerdict(field: string): boolean {
    const change = this.#changes.get(field);
    return (change?.clear ?? change?.failure) !== undefined;
  }

  /** The next changes to send. They stay here until they are settled. */
  page(): [string, Change][] {
    const page: [string, Change][] = [];
    for (const item of this.#changes) if (page.push(item) === PAGE_SIZE) break;
    return page;
  }

  settle(sent: readonly [string, Change][]): void {
    for (const [field, change] of sent) if (this.#changes.get(field) === change) this.#changes.delete(field);
  }
}
