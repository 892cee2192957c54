import {
  type AttemptHistory,
  addStamp,
  bareId,
  HELD_OPTIONS,
  isStampedId,
  responseIdFor,
} from '../../../src/internal.ts';
import type { GenerateResult, Message, Params, Part, ProviderOptions } from '../types.ts';

// The SDK saves a part's `providerMetadata` in model and UI messages, and hands it back as `providerOptions`.
// Provider packages read only their own key of it.

type Metadata = GenerateResult['providerMetadata'];
type Content = GenerateResult['content'][number];

export const stampOf = (part: { providerOptions?: ProviderOptions }): string | undefined =>
  part.providerOptions?.fallchain?.stamp as string | undefined;

function stamped<Piece extends { providerMetadata?: Metadata }>(piece: Piece, stamp: string): Piece {
  const own = piece.providerMetadata;
  const fallchain = { stamp: addStamp(stamp, own?.fallchain?.stamp) };
  // Spreading into a literal with a further key is several times slower than this.
  const copy = Object.assign({}, piece);
  copy.providerMetadata = own ? Object.assign({}, own, { fallchain }) : { fallchain };
  return copy;
}

/** The SDK leaves an empty text out of the history only while it has no metadata. */
const isKept = (part: Content): boolean =>
  part.type !== 'source' && (part.type !== 'text' || part.text !== '' || part.providerMetadata != null);

export const stampContent = (content: Content[], stamp: string): Content[] =>
  content.map((part) => (isKept(part) ? stamped(part, stamp) : part));

/** The SDK keeps a block's latest metadata, so each block is stamped where it has any, or else at its end. */
export class StreamStamper {
  readonly #stamp: string;
  #textWritten = false;
  #carried: Set<string> | undefined;

  constructor(stamp: string) {
    this.#stamp = stamp;
  }

  pass(part: Part): Part {
    switch (part.type) {
      case 'text-delta':
        if (part.delta !== '') this.#textWritten = true;
        return part.providerMetadata ? this.#carry('text', part) : part;
      case 'reasoning-delta':
      case 'reasoning-start':
        return part.providerMetadata ? this.#carry('reasoning', part) : part;
      case 'text-start':
        this.#textWritten = false;
        return part.providerMetadata ? this.#carry('text', part) : part;
      case 'text-end':
        return this.#end('text', part, this.#textWritten);
      case 'reasoning-end':
        return this.#end('reasoning', part, true);
      case 'tool-call':
      case 'tool-result':
      case 'file':
      case 'reasoning-file':
      case 'custom':
        return stamped(part, this.#stamp);
      default:
        return part;
    }
  }

  #carry<Piece extends { id: string; providerMetadata?: Metadata }>(kind: string, part: Piece): Piece {
    this.#carried ??= new Set();
    this.#carried.add(kind + part.id);
    return stamped(part, this.#stamp);
  }

  #end<Piece extends { id: string; providerMetadata?: Metadata }>(
    kind: string,
    part: Piece,
    kept: boolean,
  ): Piece {
    const carried = this.#carried?.delete(kind + part.id);
    return part.providerMetadata || (kept && !carried) ? stamped(part, this.#stamp) : part;
  }
}

/** Marks the ids that a later request may continue from. */
export function withStampedIds(metadata: Metadata, fitting: AttemptHistory | undefined): Metadata {
  if (!fitting) return metadata;
  let marked = metadata;
  for (const provider in metadata) {
    const fields = metadata[provider];
    const name = fields?.responseId === undefined ? 'interactionId' : 'responseId';
    const given = fields?.[name];
    const id = typeof given === 'string' ? responseIdFor(given, fitting) : given;
    if (id !== given) marked = { ...marked, [provider]: { ...fields, [name]: id } };
  }
  return marked;
}

export function continuesStampedId(providerOptions: ProviderOptions | undefined): boolean {
  for (const provider in providerOptions) {
    const options = providerOptions[provider];
    if (isStampedId(options?.previousResponseId ?? options?.previousInteractionId)) return true;
  }
  return false;
}

export function withBareIds(params: Params): Params {
  if (!continuesStampedId(params.providerOptions)) return params;
  const providerOptions = { ...params.providerOptions };
  for (const [provider, options] of Object.entries(providerOptions)) {
    for (const name of HELD_OPTIONS.keys()) {
      const value = options?.[name];
      if (isStampedId(value)) providerOptions[provider] = { ...options, [name]: bareId(value as string) };
    }
  }
  return { ...params, providerOptions };
}

export function unstamped<Piece extends { providerOptions?: ProviderOptions }>(piece: Piece): Piece {
  if (!piece.providerOptions?.fallchain) return piece;
  const { fallchain: _stamp, ...rest } = piece.providerOptions;
  return { ...piece, providerOptions: Object.keys(rest).length > 0 ? rest : undefined };
}

/** For a package that posts the prompt and the options as they are. */
export function withoutStamps(params: Params): Params {
  const prompt = params.prompt.map((message) =>
    message.role === 'assistant' || message.role === 'tool'
      ? ({ ...message, content: message.content.map(unstamped) } as Message)
      : message,
  );
  return unstamped({ ...params, prompt });
}
