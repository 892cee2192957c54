import { routeName } from '../../../../src/config/entries.ts';
import { entriesSchema, isPool } from '../../../../src/config/schema/entry.ts';
import { newReading } from '../../../../src/config/schema/schema.ts';
import { isMapping } from '../../../../src/config/schema/structure.ts';
import type { Entry } from '../../../../src/config/types.ts';
import { DSH_RULES, lacksOfficialTail, splitEffort } from '../../rules.ts';
import { itemPaths, listAt, type Path, type Section, textAt, valueAt, withItem, withValue } from './tree.ts';

export interface Route {
  provider: string;
  model: string;
}

/** Read as a pool's member, which may have a weight. */
export function routeOf(entry: unknown): Entry | undefined {
  const reading = newReading(DSH_RULES);
  const [member] = entriesSchema.read([{ pool: [entry] }], [], reading) ?? [];
  return member && reading.problems.length === 0 ? { ...member, pool: undefined } : undefined;
}

/** The paths of a list's entries, with a pool's members in its place. */
export const membersOf = (section: Section, list: Path): Path[] =>
  itemPaths(section, list).flatMap((at) =>
    isPool(valueAt(section, at)) ? itemPaths(section, [...at, 'pool']) : [at],
  );

/** As it is written. Never the values of other keys, which may be secrets. */
export function nameOf(root: unknown, at: Path = []): string {
  const entry = valueAt(root, at);
  if (!isMapping(entry)) return textAt(entry, []);
  const name = routeName({ provider: textAt(entry, ['provider']), model: textAt(entry, ['model']) });
  return entry.id === undefined ? name : `${name}#${textAt(entry, ['id'])}`;
}

/** The short form, unless the name needs the mapping. */
export const entryFor = (route: Route): string | Route =>
  routeOf(routeName(route)) ? routeName(route) : route;

function asMapping(entry: unknown): Section {
  if (isMapping(entry)) return entry;
  const [provider = '', ...model] = textAt(entry, []).split('/');
  return { provider: provider.trim(), model: model.join('/').trim() };
}

/** Sets one of an entry's own keys. The entry is a mapping only for as long as it needs to be. */
export function withEntryKey(section: Section, at: Path, key: string, value: unknown): Section {
  const entry = withValue(asMapping(valueAt(section, at)), [key], value);
  const isBare = Object.keys(entry).length === 2 && typeof entry.model === 'string';
  return withValue(section, at, isBare ? entryFor(entry as unknown as Route) : entry);
}

export const effortOf = (entry: unknown): string =>
  textAt(splitEffort(textAt(asMapping(entry), ['model'])), ['options', 'reasoningEffort']);

/** Writes `model@effort`, or the bare model for no effort. */
export function withEffort(section: Section, at: Path, effort: string): Section {
  const { model } = splitEffort(textAt(asMapping(valueAt(section, at)), ['model']));
  return withEntryKey(section, at, 'model', effort ? `${model}@${effort}` : model);
}

function isOfficial(entry: unknown): boolean {
  const route = routeOf(entry);
  return route !== undefined && !lacksOfficialTail({ entries: [route] });
}

/** Adds at the end or, with `keepTail`, ahead of the official model that must stay last. */
export function withEntry(section: Section, list: Path, entry: unknown, keepTail: boolean): Section {
  const entries = listAt(section, list);
  const goesAhead = keepTail && isOfficial(entries.at(-1)) && !isOfficial(entry);
  return withItem(section, list, entry, entries.length - (goesAhead ? 1 : 0));
}
