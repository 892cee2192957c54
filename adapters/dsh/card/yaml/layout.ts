import { type Document, isCollection, LineCounter, parseDocument, visit } from 'yaml';
import { headOf } from './nodes.ts';

/** The keys and list items that begin a line, in the order of the text, with the collections around each. */
function lineStartsOf(document: Document): { item: unknown; parents: unknown[] }[] {
  const starts: { item: unknown; parents: unknown[] }[] = [];
  visit(document, (_, item, path) => {
    if (isCollection(path.at(-1))) starts.push({ item, parents: path.filter(isCollection) });
    return isCollection(item) && item.flow ? visit.SKIP : undefined;
  });
  return starts;
}

/** The text of one key or item. */
export interface Passage {
  /** The comments and blank lines. */
  above: string;
  /** Up to the next key or item. */
  lines: string;
  /** The collections around it, outermost first. */
  parents: unknown[];
}

/** A text of a document, cut up so that two texts can be compared node by node. */
export interface Layout {
  passages: ReadonlyMap<unknown, Passage>;
  /** For each collection, how far it is indented from the one that it is in. */
  indents: ReadonlyMap<unknown, { parent: unknown; indent: number }>;
}

/** `text` must have the structure that `document` has now. It is parsed again to find the nodes in it. */
export function layoutOf(document: Document, text: string): Layout {
  const lineCounter = new LineCounter();
  const positionOf = (item: unknown): { line: number; col: number } =>
    lineCounter.linePos(headOf(item)?.range?.[0] ?? 0);
  const twins = lineStartsOf(parseDocument(text, { lineCounter }));
  const lines = text.split(/(?<=\n)/);
  const startOf = (index: number): number =>
    twins[index] ? positionOf(twins[index].item).line - 1 : lines.length;
  let cursor = 0;
  const take = (end: number): string => {
    const taken = lines.slice(cursor, end);
    cursor += taken.length;
    return taken.join('');
  };

  const passages = new Map<unknown, Passage>();
  const indents = new Map<unknown, { parent: unknown; indent: number }>();
  [...lineStartsOf(document), { item: document, parents: [] }].forEach(({ item, parents }, index) => {
    const above = take(startOf(index));
    let end = startOf(index + 1);
    while (end > cursor && /^\s*(#|$)/.test(lines[end - 1] ?? '')) end--;
    passages.set(item, { above, lines: take(end), parents });
    const [column = 1, outer = 1] = [-1, -2].map((at) => {
      const twin = twins[index]?.parents.at(at);
      return twin ? positionOf(twin).col : 1;
    });
    indents.set(parents.at(-1), { parent: parents.at(-2), indent: column - outer });
  });
  return { passages, indents };
}
