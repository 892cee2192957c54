import { isMapping } from '../../../../src/config/schema/structure.ts';

/** The names and values in an item. `mock/A`, `mock/A@high` and the mapping for either have two in common. */
function wordsOf(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(wordsOf);
  return String(value).split(/[/@]/);
}

/** Above 0 if `after` looks like an edit of `before`. */
function likeness(before: unknown, after: unknown, isSamePlace: boolean): number {
  const [old, now] = [new Set(wordsOf(before)), new Set(wordsOf(after))];
  const shared = [...old].filter((word) => now.has(word)).length;
  const overlap = shared / (old.size + now.size - shared || 1);
  if (!isMapping(before) || !isMapping(after)) return shared > Math.min(old.size, now.size) / 2 ? overlap : 0;
  const hasSameId = before.id !== undefined && before.id === after.id;
  return overlap + (hasSameId ? 0.2 : 0) + (isSamePlace ? 0.1 : 0);
}

/** For each item of `after`, the index of the item of `before` that it comes from, if any. */
export function matchItems(before: readonly unknown[], after: readonly unknown[]): (number | undefined)[] {
  const unchanged = Map.groupBy(before.keys(), (index) => JSON.stringify(before[index]));
  const origins = after.map((item) => unchanged.get(JSON.stringify(item))?.shift());
  const free = new Set([...unchanged.values()].flat());
  const guesses = [...after.keys()]
    .filter((to) => origins[to] === undefined)
    .flatMap((to) =>
      [...free].map((from) => ({ from, to, score: likeness(before[from], after[to], from === to) })),
    )
    .filter(({ score }) => score > 0)
    .sort((one, other) => other.score - one.score);
  for (const { from, to } of guesses) if (origins[to] === undefined && free.delete(from)) origins[to] = from;
  return origins;
}
