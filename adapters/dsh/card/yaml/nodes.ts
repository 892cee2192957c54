import { isMap, isNode, isPair, isScalar, isSeq, type Node, type Pair, visit } from 'yaml';
import { isMapping } from '../../../../src/config/schema/structure.ts';

/** A place in a document, with the data that stands or should stand there. */
export interface Place {
  node: Node;
  value: unknown;
  path: (string | number)[];
  replace(node: Node): void;
}

export const keyOf = ({ key }: Pair): string => String(isScalar(key) ? key.value : key);

/** The node that holds the comment above a pair or an item. */
export const headOf = (item: unknown): Node => (isPair(item) ? item.key : item) as Node;

export function childrenOf({ node, value, path }: Omit<Place, 'replace'>): Place[] {
  if (isSeq(node) && Array.isArray(value)) {
    return node.items.map((item, index) => ({
      node: item as Node,
      value: value[index],
      path: [...path, index],
      replace: (next) => node.items.splice(index, 1, next),
    }));
  }
  if (!isMap(node) || !isMapping(value)) return [];
  return node.items
    .filter((pair) => isNode(pair.value) && Object.hasOwn(value, keyOf(pair)))
    .map((pair) => ({
      node: pair.value as Node,
      value: value[keyOf(pair)],
      path: [...path, keyOf(pair)],
      replace: (next) => Object.assign(pair, { value: next }),
    }));
}

/** Every place inside a node, in the order of the text. */
export const placesIn = (outer: Omit<Place, 'replace'>): Place[] =>
  childrenOf(outer).flatMap((place) => [place, ...placesIn(place)]);

/** A node or pair with all inside it, keys included. */
export function nodesIn(item: unknown): Node[] {
  if (isPair(item)) return [item.key, item.value].flatMap(nodesIn);
  const nodes: Node[] = [];
  if (isNode(item)) visit(item, { Node: (_, node) => void nodes.push(node) });
  return nodes;
}
