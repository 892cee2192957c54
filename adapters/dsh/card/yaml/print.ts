import type { Document, ToStringOptions } from 'yaml';
import { type Layout, layoutOf, type Passage } from './layout.ts';

/** Of the usual ways to indent, the one whose print is most like the user's text. */
export function printLike(
  document: Document,
  text: string,
  own: Layout,
): { style: ToStringOptions; layout: Layout } {
  const flowCollectionPadding = text.includes('[') ? text.includes('[ ') : !/\{\S/.test(text);
  const prints = [2, 4].flatMap((indent) =>
    [true, false].map((indentSeq) => {
      const style = { indent, indentSeq, flowCollectionPadding, lineWidth: 0 };
      const layout = layoutOf(document, document.toString(style));
      const equal = [...own.passages].filter(
        ([item, { lines }]) => lines === layout.passages.get(item)?.lines,
      );
      return { style, layout, likeness: equal.length };
    }),
  );
  return prints.reduce((best, print) => (print.likeness > best.likeness ? print : best));
}

/** Moves printed lines to the columns that their neighbours have in the user's text. */
function reindented(
  { parents, above, lines }: Passage,
  own: Layout,
  printed: Layout,
): Omit<Passage, 'parents'> {
  const columns = new Map<number, number>();
  let [from, to] = [0, 0];
  for (const collection of parents) {
    const { parent, indent = 0 } = printed.indents.get(collection) ?? {};
    const written = own.indents.get(collection);
    from += indent;
    to += written && written.parent === parent ? written.indent : indent;
    columns.set(from, to);
  }
  // What comes before the innermost column is spaces, and the dashes of the lists around.
  const move = (line: string): string => {
    const [margin = ''] = /^[ -]*/.exec(line.slice(0, from)) ?? [];
    if (margin.length < from || line.trim() === '') return line;
    const dashes = [...margin.matchAll(/-/g)].map(({ index }) => columns.get(index) ?? index);
    return dashes.reduce((start, column) => `${start.padEnd(column)}-`, '').padEnd(to) + line.slice(from);
  };
  return { above: above.split('\n').map(move).join('\n'), lines: lines.split('\n').map(move).join('\n') };
}

/** The new text, with the user's own spacing and quoting wherever the old and new prints agree. */
export function withOwnText(own: Layout, before: Layout, after: Layout): string {
  const parts = [...after.passages].flatMap(([item, passage]) =>
    (['above', 'lines'] as const).map((part) =>
      passage[part] === before.passages.get(item)?.[part]
        ? own.passages.get(item)?.[part]
        : reindented(passage, own, after)[part],
    ),
  );
  return parts.join('');
}
