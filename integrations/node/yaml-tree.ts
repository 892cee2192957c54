import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  Scalar,
} from 'yaml';
import { MAX_DEPTH } from '../../src/config/schema/request-options.ts';
import { numbersMeantAsText } from './yaml-digits.ts';

/** What a file may grow to once its aliases are written out, in characters and values. */
const MAX_EXPANDED_SIZE = 4 * 1024 * 1024;
const VALUE_SIZE = 8;

export type Refuse = (message: string, offset: number | undefined) => never;

interface Extent {
  size: number;
  height: number;
}

export function hasForeignTag(node: unknown): boolean {
  return isScalar(node) && node.tag !== undefined && !/:(str|int|float|bool|null)$/.test(node.tag);
}

/**
 * Replaces each alias by its anchor's node and refuses what cannot be read safely. The library's own
 * checks for aliases and duplicate keys take quadratic time, and its alias limit refuses honest files.
 */
export function settleTree(root: unknown, refuse: Refuse): void {
  const anchors = new Map<string, Node>();
  const extents = new Map<Node, Extent>();

  function adopt(node: unknown, parent: Extent): unknown {
    if (isPair(node)) {
      node.key = adopt(node.key, parent);
      node.value = adopt(node.value, parent);
    }
    if (!isNode(node)) return node;
    const at = node.range?.[0];
    const target = isAlias(node) ? anchors.get(node.source) : node;
    if (target === undefined)
      return refuse('an alias has no anchor before it; quote a value that starts with "*"', at);
    const extent = isAlias(node) ? extents.get(target) : measure(node);
    if (extent === undefined) return refuse('an alias refers to the value that holds it', at);
    parent.size += extent.size;
    parent.height = Math.max(parent.height, extent.height + 1);
    if (parent.size > MAX_EXPANDED_SIZE) refuse('has too many values once its aliases are written out', at);
    if (parent.height > MAX_DEPTH) refuse(`is nested more than ${MAX_DEPTH} levels deep`, at);
    return target;
  }

  function measure(node: Node): Extent {
    if (node.anchor) anchors.set(node.anchor, node);
    // Another tool's `!env NAME` may stay in its own section, but must never pass for the text NAME in ours.
    if (isScalar(node) && hasForeignTag(node)) node.value = Symbol(node.tag);
    const extent = {
      size: isScalar(node) ? Math.max(node.source?.length ?? 0, VALUE_SIZE) : VALUE_SIZE,
      height: 0,
    };
    if (isCollection(node)) node.items = node.items.map((item) => adopt(item, extent)) as typeof node.items;
    if (isMap(node)) checkKeys(node.items, refuse);
    if (node.anchor) extents.set(node, extent);
    return extent;
  }

  if (isNode(root)) measure(root);
  for (const [pair, { source }] of numbersMeantAsText(root)) pair.value = new Scalar(source);
}

function checkKeys(pairs: readonly Pair[], refuse: Refuse): void {
  const seen = new Set<unknown>();
  for (const { key, value } of pairs) {
    if (isScalar(key) && key.addToJSMap && !(isSeq(value) ? value.items : [value]).every(isMap)) {
      refuse('"<<" takes a mapping or a list of mappings', key.range?.[0]);
    }
    if (isCollection(key)) refuse('a key must be a name; quote a value that holds braces', key.range?.[0]);
    if (!isScalar(key) || typeof key.value === 'symbol') continue;
    if (seen.has(String(key.value))) refuse('this key is set twice in one mapping', key.range?.[0]);
    seen.add(String(key.value));
  }
}
