import type { Path } from '../../../../src/config/problems.ts';
import { isBlank, isMapping } from '../../../../src/config/schema/structure.ts';

export type { Path };

/** The `fallbacks` section as the user wrote it. The card edits this, not the parsed config, so other keys survive. */
export type Section = Readonly<Record<string, unknown>>;

/** As in the schema, one item counts as a list of one. */
function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isBlank(value) ? [] : [value];
}

function childOf(parent: unknown, step: string | number): unknown {
  if (typeof step === 'number') return asList(parent)[step];
  return isMapping(parent) && Object.hasOwn(parent, step) ? parent[step] : undefined;
}

export const valueAt = (root: unknown, path: Path): unknown => path.reduce(childOf, root);

export const listAt = (root: unknown, path: Path): unknown[] => asList(valueAt(root, path));

export const itemPaths = (root: unknown, list: Path): Path[] =>
  listAt(root, list).map((_, index) => [...list, index]);

export function textAt(root: unknown, path: Path): string {
  const value = valueAt(root, path) ?? '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export const isWithin = (path: Path, outer: Path): boolean => outer.every((step, at) => path[at] === step);

function replaced(parent: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const child = replaced(childOf(parent, step), rest, value);
  if (typeof step === 'number') return asList(parent).with(step, child ?? {});
  const mapping: Record<string, unknown> = { ...(isMapping(parent) && parent), [step]: child };
  if (child === undefined) delete mapping[step];
  return Reflect.ownKeys(mapping).length > 0 ? mapping : undefined;
}

/** A copy with one value changed. `undefined` removes the key, and any mapping that it leaves empty. */
export function withValue(section: Section, path: Path, value: unknown): Section {
  return (replaced(section, path, value) ?? {}) as Section;
}

export function withItem(section: Section, list: Path, item: unknown, index = Infinity): Section {
  return withValue(section, list, listAt(section, list).toSpliced(index, 0, item));
}

export function withoutItem(section: Section, list: Path, index: number): Section {
  return withValue(section, list, listAt(section, list).toSpliced(index, 1));
}

export function withItemMoved(section: Section, list: Path, from: number, to: number): Section {
  const items = listAt(section, list);
  if (to < 0 || to >= items.length) return section;
  return withValue(section, list, items.toSpliced(from, 1).toSpliced(to, 0, items[from]));
}

/** The first of `name(1)`, `name(2)` and so on that is not taken. */
export function unusedName(taken: readonly string[], name: (count: number) => string): string {
  let count = 1;
  while (taken.includes(name(count))) count++;
  return name(count);
}
