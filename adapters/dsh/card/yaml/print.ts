import {
  type Document,
  isCollection,
  LineCounter,
  parseDocument,
  type ScalarTag,
  type Tags,
  type ToStringOptions,
  visit,
} from 'yaml';
import { headOf } from './nodes.ts';

/** The library would print `007` as 7, and round a long id. */
function keepDigits(tags: Tags): Tags {
  return (tags as ScalarTag[]).map((tag): ScalarTag => {
    const { stringify } = tag;
    if (!stringify || !/:(int|float)$/.test(tag.tag)) return tag;
    return { ...tag, stringify: (node, ...rest) => node.source ?? stringify(node, ...rest) };
  });
}

export const parseYaml = (text: string): Document => parseDocument(text, { customTags: keepDigits });

/** The usual ways to indent. The one that suits a file is found by trying. */
export function stylesFor(text: string): ToStringOptions[] {
  const flowCollectionPadding = text.includes('[') ? text.includes('[ ') : !/\{\S/.test(text);
  return [2, 4].flatMap((indent) =>
    [true, false].map((indentSeq) => ({ indent, indentSeq, flowCollectionPadding, lineWidth: 0 })),
  );
}

/** The keys and list items that begin a line, in the order of the text. */
function lineStartsOf(document: Document): unknown[] {
  const items = new Set<unknown>();
  const starts: unknown[] = [];
  visit(document, (_, node) => {
    if (items.has(node)) starts.push(node);
    if (!isCollection(node)) return undefined;
    if (node.flow) return visit.SKIP;
    for (const item of node.items) items.add(item);
    return undefined;
  });
  return starts;
}

/** The text of one key or item: the comments and blank lines above it, and its lines up to the next one. */
type Passage = readonly [above: string, lines: string];
export type Passages = ReadonlyMap<unknown, Passage>;

/** Cuts up a text of `document`, so that passages of different texts can be compared node by node. */
export function passagesOf(document: Document, text: string): Passages {
  const lineCounter = new LineCounter();
  const lines = text.split(/(?<=\n)/);
  const starts = lineStartsOf(parseDocument(text, { lineCounter })).map(
    (item) => lineCounter.linePos(headOf(item)?.range?.[0] ?? 0).line - 1,
  );
  starts.push(lines.length);
  let cursor = 0;
  const take = (end: number): string => {
    const taken = lines.slice(cursor, end);
    cursor += taken.length;
    return taken.join('');
  };
  return new Map(
    [...lineStartsOf(document), document].map((item, index) => {
      const above = take(starts[index] ?? lines.length);
      let end = starts[index + 1] ?? lines.length;
      while (end > cursor && /^\s*(#|$)/.test(lines[end - 1] ?? '')) end--;
      return [item, [above, take(end)]];
    }),
  );
}

/** The new text, with the user's own spacing and quoting wherever the old and new prints agree. */
export function withOwnText(own: Passages, before: Passages, after: Passages): string {
  const parts = [...after].flatMap(([item, passage]) =>
    passage.map((part, index) => (part === before.get(item)?.[index] ? own.get(item)?.[index] : part)),
  );
  return parts.join('');
}

export const countEqual = (own: Passages, printed: Passages): number =>
  [...own].filter(([item, [, lines]]) => lines === printed.get(item)?.[1]).length;
