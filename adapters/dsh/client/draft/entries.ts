import { routeName } from '../../../../src/config/entries.ts';
import { entriesSchema } from '../../../../src/config/schema/entry.ts';
import { isMapping } from '../../../../src/config/schema/structure.ts';
import { lacksOfficialTail } from '../../rules.ts';
import { listAt, type Path, type Section, textAt, withItem } from './tree.ts';

export interface Route {
  provider: string;
  model: string;
}

export const routeOf = (entry: unknown): Route | undefined => entriesSchema.safeParse([entry]).data?.[0];

/** Never the values of other keys, which may be secrets. */
export function describeEntry(entry: unknown): { name: string; otherKeys: string[] } {
  if (!isMapping(entry)) return { name: textAt(entry, []), otherKeys: [] };
  return {
    name: routeName({ provider: textAt(entry, ['provider']), model: textAt(entry, ['model']) }),
    otherKeys: Object.keys(entry).filter((key) => key !== 'provider' && key !== 'model'),
  };
}

/** The short form, unless the name needs the mapping. */
export const entryFor = (route: Route): string | Route =>
  routeOf(routeName(route)) ? routeName(route) : route;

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
