import { type AttemptHistory, MIXED } from '../../src/internal.ts';
import { isMissingFinish } from './error-parts.ts';
import { StreamStamper } from './history/stamps.ts';
import type { Chunk } from './resume.ts';
import type { Part } from './types.ts';

type BlockEnd = Extract<Part, { type: 'text-end' | 'reasoning-end' }>;
type TextPart = Extract<Part, { type: 'text-start' | 'text-delta' | 'text-end' }>;

/** Writes one answer to the caller's stream: it stamps the blocks, and keeps them whole across a resume. */
export class Delivery {
  readonly #out: ReadableStreamDefaultController<Part>;
  readonly #wantsRaw: boolean;
  #stamper: StreamStamper | undefined;
  /** An end part for each block that is open in the caller's stream. */
  #open: BlockEnd[] = [];
  /** End parts not yet sent. A package also sends them when its stream is cut, and a resume may then continue the text. */
  #held: BlockEnd[] = [];
  /** After a resume, the id of the caller's open text block, and of the new attempt's block that continues it. */
  #joined: { readonly id: string; continuedBy?: string } | undefined;
  /** The last part was text, so more of it needs no bookkeeping. */
  #isInText = false;

  constructor(
    out: ReadableStreamDefaultController<Part>,
    fitting: AttemptHistory | undefined,
    wantsRaw: boolean,
  ) {
    this.#out = out;
    this.#wantsRaw = wantsRaw;
    this.#stamper = fitting && new StreamStamper(fitting.stamp);
  }

  send(chunk: Chunk): void {
    if (chunk.type === 'text-delta' && this.#isInText && !chunk.providerMetadata) this.#out.enqueue(chunk);
    else this.#sendAndTrack(chunk);
  }

  #sendAndTrack(chunk: Chunk): void {
    this.#isInText = chunk.type === 'text-delta' && chunk.delta !== '' && !this.#joined;
    switch (chunk.type) {
      case 'text-delta':
      case 'text-start':
      case 'text-end':
        this.#sendText(chunk);
        return;
      case 'resumed':
        this.#resume(chunk.continuesText);
        return;
      case 'reasoning-end':
        this.#held.push(chunk);
        if (this.#held.length === 1) this.flush();
        return;
      case 'raw':
        if (this.#wantsRaw) this.#write(chunk);
        return;
      case 'error':
        // A missing finish gets this far only under `requireFinish: false`, which says that it is no error.
        if (!isMissingFinish(chunk.error)) this.#write(chunk);
        return;
      case 'reasoning-start':
        this.#write(chunk);
        this.#open.push({ type: 'reasoning-end', id: chunk.id });
        return;
      default:
        this.#write(chunk);
    }
  }

  flush(): void {
    for (const end of this.#held.splice(0)) {
      this.#open = this.#open.filter(({ type, id }) => type !== end.type || id !== end.id);
      this.#write(end);
    }
  }

  #write(part: Part): void {
    if (this.#held.length > 0) this.flush();
    this.#out.enqueue(this.#stamper ? this.#stamper.pass(part) : part);
  }

  #sendText(given: TextPart): void {
    const part = this.#joined ? this.#join(given, this.#joined) : given;
    if (part?.type === 'text-end') this.#held.push(part);
    else if (part) this.#write(part);
    if (part?.type === 'text-start') this.#open.push({ type: 'text-end', id: part.id });
  }

  /** The joined block has no provider metadata, since an item id or a signature would stand for half of it. */
  #join(part: TextPart, joined: { readonly id: string; continuedBy?: string }): TextPart | undefined {
    const { id } = joined;
    joined.continuedBy ??= part.id;
    if (part.id !== joined.continuedBy) return part;
    if (part.type === 'text-start') return undefined;
    if (part.type === 'text-delta')
      return part.delta === '' ? undefined : { type: part.type, id, delta: part.delta };
    this.#joined = undefined;
    return { ...part, id, providerMetadata: {} };
  }

  #resume(continuesText: boolean): void {
    const continued = continuesText ? this.#open.findLast(({ type }) => type === 'text-end') : undefined;
    // Two attempts wrote this turn, so every route must treat it as another's.
    this.#stamper &&= new StreamStamper(MIXED);
    this.#held = this.#open
      .filter((end) => end !== continued)
      .map((end) => ({ ...end, providerMetadata: {} }));
    this.flush();
    this.#joined = continued && { id: continued.id };
  }
}
