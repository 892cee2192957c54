/** Takes a chunk, and says whether it wants another now. */
export type Sink<Chunk> = (chunk: Chunk) => boolean;

/** Whoever is waiting for chunks. */
export interface Reader<Chunk> {
  readonly sink: Sink<Chunk>;
  /** `ended` is true if the answer has ended well, and false if the sink has had enough. */
  resolve(ended: boolean): void;
  reject(error: unknown): void;
}

/** The chunks that the caller has yet to read, and how the stream ends after them. One reader at a time. */
export class ChunkQueue<Chunk> {
  reader: Reader<Chunk> | undefined;
  ending: { error: unknown } | 'whole' | undefined;
  #chunks: Chunk[] = [];
  #at = 0;

  get isEmpty(): boolean {
    return this.#at === this.#chunks.length;
  }

  push(chunk: Chunk): void {
    this.#chunks.push(chunk);
  }

  clear(): void {
    this.#chunks = [];
    this.#at = 0;
  }

  /** Gives a chunk straight to a waiting reader. Returns true if it wants more. */
  pass(chunk: Chunk): boolean {
    const { reader } = this;
    if (!reader) this.push(chunk);
    else if (reader.sink(chunk)) return true;
    else this.#release(reader);
    return false;
  }

  /** Gives the reader what is queued, and then the ending if there is one. Returns true if it wants more. */
  flush(): boolean {
    const { reader } = this;
    if (!reader) return false;
    while (!this.isEmpty) {
      if (reader.sink(this.#chunks[this.#at++] as Chunk)) continue;
      this.#release(reader);
      return false;
    }
    if (this.#at > 0) this.clear();
    const { ending } = this;
    if (ending === undefined) return true;
    this.reader = undefined;
    if (ending === 'whole') reader.resolve(true);
    else reader.reject(ending.error);
    return false;
  }

  #release(reader: Reader<Chunk>): void {
    this.reader = undefined;
    reader.resolve(false);
  }
}
