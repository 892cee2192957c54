/** Lists whose entries are read one by one, so that a faulty entry can be skipped alone. */
import type { Path } from './problems.ts';
import { hermesEntrySchema } from './schema/entry.ts';
import type { Reading } from './schema/schema.ts';
import type { Entry } from './types.ts';

/** The items of a list with their paths. Anything else counts as a list of one. */
export function itemsOf(value: unknown, at: Path): [item: unknown, path: Path][] {
  return Array.isArray(value) ? Array.from(value, (item, index) => [item, [...at, index]]) : [[value, at]];
}

/** The entry, or the members of a pool. A faulty one gives an empty list. */
export function readEntry(item: unknown, at: Path, reading: Reading): Entry[] {
  const before = reading.problems.length;
  const entries = hermesEntrySchema.read(item, at, reading);
  return reading.problems.length > before ? [] : entries;
}
