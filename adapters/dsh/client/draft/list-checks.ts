import { normalizeEntries, WILDCARD } from '../../../../src/config/entries.ts';
import { chainsIn } from './chains.ts';
import { childFallbacksPath } from './delegation.ts';
import { membersOf, nameOf, routeOf } from './entries.ts';
import { type Finding, note } from './finding.ts';
import { ownListsIn } from './roles.ts';
import { itemPaths, type Path, type Section, valueAt } from './tree.ts';

/** The schema drops a repeated entry silently. */
function repeatsIn(section: Section, list: Path): Finding[] {
  const members = membersOf(section, list).filter((at) => routeOf(valueAt(section, at)));
  const routes = members.flatMap((at) => routeOf(valueAt(section, at)) ?? []);
  const distinct = (count: number): number => normalizeEntries(routes.slice(0, count)).length;
  if (distinct(routes.length) === routes.length) return [];
  return members
    .filter((_, index) => distinct(index + 1) === distinct(index))
    .map((at) => note(at, 'problem.repeat', { value: nameOf(section, at) }));
}

/** The slips in lists of models that the schema lets pass. */
export function listFindings(section: Section): Finding[] {
  const ofChains = chainsIn(section).flatMap(({ entries, slots, source }) => [
    ...(source === 'hermes' ? [] : [entries]),
    ...itemPaths(section, slots).map((slot) => [...slot, 'chain']),
  ]);
  const ofRoles = ownListsIn(section);
  // A wildcard may head the subagents' fallbacks, since their own model comes before it.
  const wildcards = ofRoles.filter((list) => routeOf(valueAt(section, [...list, 0]))?.model === WILDCARD);
  return [
    ...[...ofChains, ...ofRoles, childFallbacksPath(section)].flatMap((list) => repeatsIn(section, list)),
    ...wildcards.map((list) => note(list, 'problem.wildcardFirst')),
  ];
}
