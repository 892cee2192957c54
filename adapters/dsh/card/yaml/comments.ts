import { type Document, isCollection, isNode, isScalar, type Node, visit } from 'yaml';
import { headOf } from './nodes.ts';

export const joinComments = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join('\n') || undefined;

/**
 * The parser gives a list the comments on its key's line, above its first item and after a last comma. This
 * hands them to the key and the items, so that each moves with what it describes.
 */
export function attachComments(document: Document, text: string): void {
  visit(document, {
    Seq(_, seq) {
      const last = seq.items.at(-1);
      if (!seq.flow || !seq.comment || !isNode(last)) return;
      const [first, ...others] = seq.comment.split('\n');
      if (!/^ *, *#/.test(text.slice(last.range?.[1], seq.range?.[1]))) return;
      [last.comment, seq.comment] = [first, joinComments(...others)];
    },
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isCollection(value) || value.flow || !value.commentBefore) return;
      const lines = value.commentBefore.split('\n');
      const keyEnd = key.range?.[1] ?? 0;
      if (text.slice(keyEnd, text.indexOf('\n', keyEnd)).includes('#')) key.comment = lines.shift();
      const first = headOf(value.items[0]);
      first.commentBefore = joinComments(lines.join('\n'), first.commentBefore);
      value.commentBefore = undefined;
    },
  });
}

/** Gives a node the comments of the one that it replaces. */
export function inheritComments(node: Node, old: Node): Node {
  const isBlock = isCollection(node) && !node.flow;
  node.commentBefore = joinComments(old.commentBefore, isBlock ? old.comment : '', node.commentBefore);
  if (!isBlock) node.comment = joinComments(old.comment, node.comment);
  node.spaceBefore = old.spaceBefore;
  return node;
}
