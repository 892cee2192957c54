import { chainIdIn, fallbackReference } from '../../../../src/config/chain-references.ts';
import { CHAIN_PROVIDER, type RoleConfig } from '../../../../src/config/types.ts';
import { rolesOf } from '../../../../src/delegation/roles.ts';
import { chainsIn } from './chains.ts';
import { policyIn } from './policy.ts';
import { itemPaths, listAt, type Path, type Section, textAt, unusedName, valueAt, withItem } from './tree.ts';

export const rolesPath = (section: Section): Path =>
  Array.isArray(section.roles) ? ['roles'] : ['roles', 'list'];

export const rolePaths = (section: Section): Path[] => itemPaths(section, rolesPath(section));

/** Whether a role's `chain` holds models, which may be a lone `provider/model`, and not a chain's id. */
export function isOwnList(section: Section, at: Path): boolean {
  const value = valueAt(section, at);
  if (typeof value !== 'string') return value instanceof Object;
  const isEntry = value.includes('/') && !value.includes(`${CHAIN_PROVIDER}/`);
  return isEntry && !chainsIn(section).some(({ id, handle }) => [id, handle].includes(value.trim()));
}

export const ownListsIn = (section: Section): Path[] =>
  rolePaths(section)
    .map((role) => [...role, 'chain'])
    .filter((at) => isOwnList(section, at) && listAt(section, at).length > 0);

/** The id of the chain that follows a role's own list, if one does. */
export function fallbackOf(section: Section, list: Path): string | undefined {
  const reference = fallbackReference(textAt(section, list.with(-1, 'fallback')).trim());
  return reference && chainIdIn(reference);
}

const ownIds = (section: Section): string[] =>
  listAt(section, rolesPath(section)).map((role) => textAt(role, ['id']).trim());

/** The bundled roles in force: those that the user has neither overridden nor turned off. */
export function bundledRolesIn(section: Section): RoleConfig[] {
  const roles = ownIds(section).map((id) => ({ id }));
  return rolesOf({ roles, policy: policyIn(section) }).slice(roles.length);
}

export function withNewRole(section: Section, role?: RoleConfig): Section {
  const id = unusedName(ownIds(section), (count) => `role-${count}`);
  return withItem(section, rolesPath(section), { id, ...role });
}
