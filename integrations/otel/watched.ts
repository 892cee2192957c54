import type { BenchedRoute, Fallbacks, HealthStore } from '../../src/index.ts';

/**
 * The health that the gauge reads. It is held by its store and no longer, so wrappers built per request leak
 * nothing, and a store that they share is still read after they are gone.
 */
export class Watched {
  readonly #readers = new WeakMap<HealthStore, Fallbacks>();
  readonly #stores = new Set<WeakRef<HealthStore>>();
  readonly #collected = new FinalizationRegistry<WeakRef<HealthStore>>((ref) => this.#stores.delete(ref));

  add(fallbacks: Fallbacks): void {
    const { store } = fallbacks;
    if (!this.#readers.has(store)) {
      const ref = new WeakRef(store);
      this.#stores.add(ref);
      this.#collected.register(store, ref);
    }
    this.#readers.set(store, fallbacks);
  }

  *benched(): Iterable<BenchedRoute> {
    for (const ref of this.#stores) {
      const store = ref.deref();
      yield* (store && this.#readers.get(store)?.status()) ?? [];
    }
  }
}
