import { isDeepStrictEqual } from 'node:util';
import {
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Node,
  Pair,
  Scalar,
  YAMLMap,
  YAMLSeq,
} from 'yaml';
import { isMapping, type Mapping } from '../../../../src/config/schema/structure.ts';
import { inheritComments, joinComments } from './comments.ts';
import { matchItems } from './match-items.ts';
import { headOf, keyOf, nodesIn, type Place, placesIn } from './nodes.ts';

/** Changes a document's nodes to hold new data, and keeps every node that it can. Aliases are left alone. */
export class Patch {
  /** The nodes that left their place, by their data, since they may turn up in another. */
  readonly #spare = new Map<string, Node[]>();
  readonly #reused = new Set<Node>();
  /** New nodes are made once all spare ones are known, and comments are saved once all are reused. */
  readonly #additions: (() => void)[] = [];
  readonly #removals: (() => void)[] = [];

  apply(place: Place, after: unknown): void {
    this.#change(place, after);
    for (const add of this.#additions) add();
    for (const remove of this.#removals) remove();
  }

  #change({ node, value, replace }: Omit<Place, 'path'>, after: unknown): void {
    if (isDeepStrictEqual(value, after) || isAlias(node)) return;
    if (isCollection(node) && node.items.length === 0) node.flow = false;
    if (isMap(node) && isMapping(after)) this.#changeMap(node, value as Mapping, after);
    else if (isSeq(node) && Array.isArray(after)) this.#changeSeq(node, value as unknown[], after);
    else {
      if (typeof after === 'object' || isCollection(node)) this.#release(node, value);
      this.#additions.push(() => replace(this.#replacement(node, after)));
    }
  }

  #changeMap(map: YAMLMap, before: Mapping, after: Mapping): void {
    const old = [...map.items];
    const isGone = (pair: Pair): boolean =>
      Object.hasOwn(before, keyOf(pair)) && !Object.hasOwn(after, keyOf(pair));
    for (const pair of old) {
      const key = keyOf(pair);
      const node = (pair.value as Node | null) ?? new Scalar(null);
      const replace = (value: Node): unknown => Object.assign(pair, { value });
      if (isGone(pair)) this.#release(node, before[key]);
      else this.#change({ node, value: before[key], replace }, after[key]);
    }
    this.#additions.push(() => {
      const added = Object.keys(after).filter((key) => !Object.hasOwn(before, key));
      const pairs = added.map((key) => new Pair(new Scalar(key), this.#build(after[key])));
      const gap = old.findIndex(isGone);
      const all = old.toSpliced(gap < 0 ? old.length : gap + 1, 0, ...pairs);
      map.items = all.filter((pair) => !isGone(pair));
      const gone = all.flatMap((pair, at) => (isGone(pair) ? { pair, later: all.slice(at) } : []));
      for (const { pair, later } of gone.reverse())
        this.#saveComments(pair, map, () => later.find((other) => !isGone(other)));
    });
  }

  #changeSeq(seq: YAMLSeq, before: unknown[], after: unknown[]): void {
    const old = seq.items as Node[];
    const origins = matchItems(before, after);
    const kept = new Set(origins);
    seq.items = origins.map((from) => (from === undefined ? undefined : old[from]));
    origins.forEach((from, to) => {
      const replace = (node: Node): unknown => seq.items.splice(to, 1, node);
      if (from === undefined) this.#additions.push(() => replace(this.#build(after[to])));
      else this.#change({ node: old[from] as Node, value: before[from], replace }, after[to]);
    });
    let next = -1;
    for (const [from, node] of [...old.entries()].reverse()) {
      if (kept.has(from)) next = from;
      else {
        const heir = next;
        this.#release(node, before[from]);
        this.#saveComments(node, seq, () => seq.items[origins.indexOf(heir)]);
      }
    }
  }

  #release(node: Node, value: unknown): void {
    for (const spare of [{ node, value }, ...placesIn({ node, value, path: [] })]) {
      // The same flag or count in another place is chance, and must not take the comment along.
      if (typeof spare.value === 'boolean' || Number.isInteger(spare.value ?? 0)) continue;
      const data = JSON.stringify(spare.value);
      this.#spare.set(data, [...(this.#spare.get(data) ?? []), spare.node]);
    }
  }

  #build(value: unknown): Node {
    const isFree = (node: Node): boolean => !nodesIn(node).some((inner) => this.#reused.has(inner));
    const spare = this.#spare.get(JSON.stringify(value))?.find(isFree);
    if (spare) {
      for (const node of nodesIn(spare)) this.#reused.add(node);
      return spare;
    }
    if (Array.isArray(value))
      return Object.assign(new YAMLSeq(), { items: value.map((v) => this.#build(v)) });
    if (!isMapping(value)) return new Scalar(value);
    const items = Object.entries(value).map(([key, item]) => new Pair(new Scalar(key), this.#build(item)));
    return Object.assign(new YAMLMap(), { items });
  }

  #replacement(old: Node, value: unknown): Node {
    const node = this.#build(value);
    if (this.#reused.has(old)) return node;
    if (isScalar(node) && isScalar(old) && typeof old.value === 'string') node.type = old.type;
    if (!isAlias(node)) node.anchor ??= old.anchor;
    return inheritComments(node, old);
  }

  /**
   * The lines above a removed item may be a heading, or an item that was commented out, so they stay.
   * If parts of it have only moved, all its other comments stay too.
   */
  #saveComments(item: unknown, parent: YAMLMap | YAMLSeq, next: () => unknown): void {
    this.#removals.push(() => {
      const nodes = nodesIn(item);
      const left = nodes.filter((node) => !this.#reused.has(node));
      const comments =
        left.length < nodes.length
          ? left.flatMap((node) => [node.commentBefore, node.comment])
          : [headOf(item).commentBefore];
      const heir = headOf(next());
      if (heir) heir.commentBefore = joinComments(...comments, heir.commentBefore);
      else parent.comment = joinComments(...comments, parent.comment);
    });
  }
}
