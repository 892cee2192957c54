/**
 * Nine letters and digits, the same in every process. It runs for each call of a long history and guards no
 * secret, so it is two lanes of FNV-1a and not SHA-256. Changing it would void users' prompt caches.
 */
export function shortName(text: string): string {
  let high = 0x811c9dc5;
  let low = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ code, 0x01000193);
    low = Math.imul(low ^ code, 0x5bd1e995) ^ (high >>> 15);
  }
  return (high >>> 7).toString(36).padStart(5, '0') + (low >>> 12).toString(36).padStart(4, '0');
}

/** The new ids given for one original id in the latest turn that used it, and how many have had their result. */
interface OpenCalls {
  readonly turn: number;
  readonly ids: string[];
  answered: number;
}

/**
 * Gives foreign tool calls ids that a route takes, in one pass. An id depends only on the turns before it, so
 * it stays the same as the conversation grows.
 */
export class CallIds {
  readonly #accepted: RegExp;
  /** Each id in use, and how many other ids have been made from it. */
  readonly #taken = new Map<string, number>();
  readonly #open = new Map<string, OpenCalls>();

  constructor(accepted: RegExp) {
    this.#accepted = accepted;
  }

  /** The route's own calls keep their ids, and so do their results. */
  keep(id: string): void {
    if (!this.#taken.has(id)) this.#taken.set(id, 0);
    this.#open.delete(id);
  }

  call(id: string, turn: number): string {
    const fitted = this.#unused(id);
    const open = this.#open.get(id);
    if (open?.turn === turn) open.ids.push(fitted);
    else this.#open.set(id, { turn, ids: [fitted], answered: 0 });
    return fitted;
  }

  /** The id of the foreign call that this result answers, if it answers one. */
  result(id: string): string | undefined {
    const open = this.#open.get(id);
    return open?.ids[Math.min(open.answered++, open.ids.length - 1)];
  }

  /** Some servers number their calls from zero in every turn, and Anthropic refuses an id that it has seen. */
  #unused(id: string): string {
    let made = this.#taken.get(id);
    let fitted = id;
    if (made !== undefined || !this.#accepted.test(id)) {
      made ??= 0;
      do fitted = shortName(made++ === 0 ? id : `${made}:${id}`);
      while (this.#taken.has(fitted));
      this.#taken.set(id, made);
    }
    this.#taken.set(fitted, 0);
    return fitted;
  }
}
