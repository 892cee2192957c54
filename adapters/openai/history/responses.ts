import { type InputKind, type Need, optionNeeds, stampedId, toolNeeds } from '../../../src/internal.ts';
import type { Body } from '../types.ts';
import type { Part } from './parts.ts';
import { heldBy, type Item, shapes, stampOf, turnOf, unstamped } from './response-items.ts';
import type { HistoryForm } from './types.ts';

/** A response, or an event of its stream. */
interface Piece {
  id?: string;
  output?: Item[];
  response?: Piece;
  item?: Item;
  item_id?: string;
}

const INPUT_KINDS: ReadonlyMap<unknown, InputKind> = new Map([
  ['input_image', 'image'],
  ['input_audio', 'audio'],
  ['input_video', 'video'],
  ['input_file', 'document'],
]);

function needsOf(body: Body, items: readonly Item[]): Need[] {
  const needs = [...optionNeeds(body), ...toolNeeds(body.tools)];
  if (body.prompt) needs.push({ upload: 'the stored prompt' });
  for (const item of items) {
    const held = heldBy(item, items);
    if (held) needs.push({ held, stamp: stampOf(item) });
    const parts = item.content ?? item.output;
    if (!Array.isArray(parts)) continue;
    for (const part of parts as Part[]) {
      const input = INPUT_KINDS.get(part?.type);
      if (input) needs.push({ input });
      if (input && part.file_id) needs.push({ upload: 'a file' });
    }
  }
  return needs;
}

/** The stamp goes in the ids, since a later request may name a response or an item by its id alone. */
export function stampIds(piece: Piece, stamp: string): void {
  const { response, item, output } = piece;
  if (piece.item_id) piece.item_id = stampedId(piece.item_id, stamp);
  if (item) item.id = stampedId(item.id ?? '', stamp);
  if (response) stampIds(response, stamp);
  if (piece.id) piece.id = stampedId(piece.id, stamp);
  if (Array.isArray(output)) for (const each of output) each.id = stampedId(each.id ?? '', stamp);
}

export const responsesHistory: HistoryForm<Item> = {
  client: { wire: 'responses' },
  field: 'input',
  shapes,
  stampOf,
  unstamped,
  turnOf,
  needsOf,
  stamper: (stamp) => (piece: Piece) => stampIds(piece, stamp),
};
