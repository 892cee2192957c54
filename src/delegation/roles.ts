import { type Config, NO_ROLE, type RoleConfig } from '../config/types.ts';
import { BUNDLED_ROLES } from './bundled-roles.ts';
import { executeAsValues } from './role-header.ts';

type RoleSource = Pick<Config, 'roles' | 'policy'>;

/** The user's roles, then the bundled ones that they do not override. */
export function rolesOf({ roles, policy }: RoleSource): RoleConfig[] {
  const bundled = policy.presets === 'none' ? [] : BUNDLED_ROLES;
  return [...roles, ...bundled.filter(({ id }) => !roles.some((own) => own.id === id))];
}

const toRoleId = (written: string): string =>
  written
    .trim()
    .replace(/^`(.*)`$/, '$1')
    .replace(/^@/, '')
    .toLowerCase();

interface RoleRequest {
  role?: string | undefined;
  prompt?: string | undefined;
}

function idsAskedFor({ role, prompt = '' }: RoleRequest): string[] {
  return [...new Set((role?.trim() ? [role] : executeAsValues(prompt)).map(toRoleId))];
}

/** The role of a dispatch: the explicit one, or else the one that the prompt's header names. */
export function resolveRole(config: RoleSource, dispatch: RoleRequest): RoleConfig | undefined {
  const [id, rival] = idsAskedFor(dispatch);
  return rival === undefined ? rolesOf(config).find((role) => role.id === id) : undefined;
}

/** Says so if a dispatch asks for a role that is not declared. */
export function roleWarning(config: RoleSource, dispatch: RoleRequest): string | undefined {
  const declared = rolesOf(config).map(({ id }) => id);
  const unknown = idsAskedFor(dispatch).find((id) => id !== NO_ROLE && !declared.includes(id));
  if (!unknown) return undefined;
  const asked = JSON.stringify(unknown.slice(0, 40));
  return `no role is declared as ${asked}, so the child has none. Declared: ${declared.join(', ') || 'none'}`;
}
