/** The latest values, with their order statistics. */
export class Samples {
  #values: number[] = [];
  #sorted: number[] | undefined;
  #added = 0;
  readonly #kept: number;

  constructor(kept: number) {
    this.#kept = kept;
  }

  get count(): number {
    return this.#values.length;
  }

  add(value: number): void {
    this.#values[this.#added++ % this.#kept] = value;
    this.#sorted = undefined;
  }

  quantile(share: number): number {
    this.#sorted ??= this.#values.toSorted((a, b) => a - b);
    return this.#sorted[Math.min(Math.floor(share * this.count), this.count - 1)] ?? 0;
  }

  countAbove(value: number): number {
    return this.#values.reduce((count, sample) => count + Number(sample > value), 0);
  }
}
