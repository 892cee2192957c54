import { CACHE_MARKER, withoutCacheMarker } from '../../../src/internal.ts';
import type { Message, ProviderOptions } from '../types.ts';

/** The key whose fields the openai-compatible package copies onto the wire. */
export const VERBATIM = 'openaiCompatible';

const isMarked = (piece: { providerOptions?: ProviderOptions }): boolean =>
  piece.providerOptions?.[VERBATIM]?.[CACHE_MARKER] !== undefined;

function unmarked<Piece extends { providerOptions?: ProviderOptions }>(piece: Piece): Piece {
  const verbatim = piece.providerOptions?.[VERBATIM];
  if (!verbatim) return piece;
  return {
    ...piece,
    providerOptions: { ...piece.providerOptions, [VERBATIM]: withoutCacheMarker(verbatim) },
  };
}

/** Markers under `anthropic` can stay, since only Anthropic's package reads that key. */
export function withoutMarkers(message: Message): Message {
  if (message.role === 'system' || !message.content.some(isMarked)) return unmarked(message);
  return unmarked({ ...message, content: message.content.map(unmarked) } as Message);
}
