import { isDeepStrictEqual } from 'node:util';
import { type Document, isAlias, isCollection, isScalar, type Node } from 'yaml';
import type { Anchor } from '../file-notes.ts';
import { inheritComments } from './comments.ts';
import { nodesIn, type Place, placesIn } from './nodes.ts';

const allPlaces = (document: Document, value: unknown): Place[] =>
  placesIn({ node: document.contents as Node, value, path: [] });

/** The anchors that have an alias, each with all the places that share its value. */
export function anchorsOf(document: Document): Anchor[] {
  const anchors: Anchor[] = [];
  for (const { node, path } of allPlaces(document, document.toJS())) {
    if (isAlias(node)) anchors.findLast(({ name }) => name === node.source)?.paths.push(path);
    else if (node.anchor) anchors.push({ name: node.anchor, paths: [path] });
  }
  return anchors.filter(({ paths }) => paths.length > 1);
}

/** A new node for an alias, in the style and with the digits of what it stood for. */
function copyOf(document: Document, value: unknown, original: Node | undefined): Node {
  const copy = document.createNode(value, { aliasDuplicateObjects: false });
  if (isCollection(copy) && isCollection(original)) copy.flow = original.flow;
  const typed = new Map(nodesIn(original).flatMap((node) => (isScalar(node) ? [[node.value, node]] : [])));
  for (const node of nodesIn(copy)) {
    if (!isScalar(node)) continue;
    node.source = typed.get(node.value)?.source;
    node.type = typed.get(node.value)?.type;
  }
  return copy;
}

/**
 * Makes each alias stand for what `after` has in its place. One that no longer does is written out, and takes
 * the anchor over if it still has the old value, so that the other aliases can stay.
 */
export function mendAliases(document: Document, after: unknown, original: Document): void {
  const originals = new Map(nodesIn(original.contents).map((node) => [node.anchor, node]));
  const anchors = new Map<string, { node: Node; value: unknown; isUsed?: boolean; isCopy?: boolean }>();
  for (const { node, value, replace } of allPlaces(document, after)) {
    if (!isAlias(node)) {
      if (node.anchor && anchors.get(node.anchor)?.isCopy) node.anchor = undefined;
      if (node.anchor) anchors.set(node.anchor, { node, value });
      continue;
    }
    const name = node.source;
    const anchor = anchors.get(name);
    if (anchor && isDeepStrictEqual(anchor.value, value)) {
      anchor.isUsed = true;
      continue;
    }
    const copy = inheritComments(copyOf(document, value, originals.get(name)), node);
    replace(copy);
    if (anchor?.isUsed || !isDeepStrictEqual(originals.get(name)?.toJS(original), value)) continue;
    if (anchor) anchor.node.anchor = undefined;
    copy.anchor = name;
    anchors.set(name, { node: copy, value, isCopy: true });
  }
}
