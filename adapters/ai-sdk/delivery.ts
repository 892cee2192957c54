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
  /** The ends that the caller is still owed. */
  #open: BlockEnd[] = [];
  /** A package ends its blocks when its stream is cut too, so a text's end waits for the part after it. */
  #held: BlockEnd[] = [];
  /** The caller's open text block, while a resumed attempt's first text block goes into it. */
  #joined: { readonly id: string; theirs?: string } | undefined;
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
    else this.#sendSlowly(chunk);
  }

  #sendSlowly(chunk: Chunk): void {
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
        // One that got this far was waived by `requireFinish: false`.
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
  #join(part: TextPart, joined: { readonly id: string; theirs?: string }): TextPart | undefined {
    const { id } = joined;
    joined.theirs ??= part.id;
    if (part.id !== joined.theirs) return part;
    if (part.type === 'text-start') return undefined;
    if (part.type === 'text-delta')
      return part.delta === '' ? undefined : { type: part.type, id, delta: part.delta };
    this.#joined = undefined;
    return { ...part, id, providerMetadata: {} };
  }

  #resume(continuesText: boolean): void {
    const continued = continuesText ? this.#open.findLast(({ type }) => type === 'text-end') : undefined;
    // Two attempts wrote this turn, so no route may take it for its own.
    this.#stamper &&= new StreamStamper(MIXED);
    this.#held = this.#open
      .filter((end) => end !== continued)
      .map((end) => ({ ...end, providerMetadata: {} }));
    this.flush();
    this.#joined = continued && { id: continued.id };
  }
}
