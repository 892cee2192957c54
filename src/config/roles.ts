import {
  type ChainsById,
  chainIdIn,
  chainNamed,
  fallbackReference,
  unknownChain,
} from './chain-references.ts';
import { AUTO, withUniqueIds } from './chains.ts';
import { normalizeEntries } from './entries.ts';
import { MAX_COPIED_ENTRIES } from './lists.ts';
import type { Path } from './problems.ts';
import type { WrittenConfig } from './schema/config.ts';
import { entriesSchema } from './schema/entry.ts';
import { ROLE_ID, type WrittenRole } from './schema/roles.ts';
import { type Reading, tolerate } from './schema/schema.ts';
import { withoutUndefined } from './schema/structure.ts';
import { type ChainConfig, type Entry, NO_ROLE, type RoleConfig } from './types.ts';

const MAX_SUGGESTIONS = 20;

/** The chain that follows a role's own entries. */
function tailOf({ fallback }: WrittenRole, chains: ChainsById): ChainConfig | undefined {
  const reference = fallbackReference(fallback);
  return reference === undefined ? undefined : chainNamed(reference, chains);
}

/** Looking for a likely name is slow, so a file with many faults gets few suggestions. */
const suggestible = (chains: ChainsById, { problems, warnings }: Reading): Iterable<string> =>
  problems.length + warnings.length < MAX_SUGGESTIONS ? chains.keys() : [];

/** A config need not have Auto, which is the default. */
function checkFallback(role: WrittenRole, path: Path, chains: ChainsById, reading: Reading): void {
  const reference = fallbackReference(role.fallback);
  if (reference === undefined || reference === AUTO || chainNamed(reference, chains)) return;
  const message = unknownChain(chainIdIn(reference), suggestible(chains, reading));
  tolerate(reading, { path, message }, "nothing follows the role's own entries");
}

function ownChain(role: WrittenRole, own: readonly Entry[], chains: ChainsById): ChainConfig | undefined {
  if (own.length === 0) return undefined;
  const tail = tailOf(role, chains);
  return {
    id: `role:${role.id}`,
    entries: normalizeEntries([...own, ...(tail?.entries ?? [])]),
    timeSlots: (tail?.timeSlots ?? []).map((slot) => ({
      ...slot,
      chain: normalizeEntries([...own, ...slot.chain]),
    })),
    ...(tail?.policy && { policy: tail.policy }),
  };
}

function chainOf(
  role: WrittenRole,
  path: Path,
  chains: ChainsById,
  reading: Reading,
): Pick<RoleConfig, 'chain' | 'missingChain'> {
  const { chain = [] } = role;
  const missing = (missingChain: string, message: string): Pick<RoleConfig, 'missingChain'> => {
    tolerate(reading, { path, message }, "the role's dispatches fail");
    return { missingChain };
  };
  if (chain === null) return missing(`role:${role.id}`, 'has no usable entry');
  if (typeof chain !== 'string') return { chain: ownChain(role, chain, chains) };
  const id = chainIdIn(chain);
  const named = chainNamed(chain, chains);
  if (named) return { chain: named };
  if (id === chain && chain.includes('/')) {
    const own = entriesSchema.read(chain, path, reading) ?? [];
    return own.length > 0 ? { chain: ownChain(role, own, chains) } : { missingChain: `role:${role.id}` };
  }
  return missing(id, unknownChain(id, suggestible(chains, reading)));
}

/** An odd id is kept where it is tolerated, since dropping the role would send its work to the parent's model. */
function checkedId(id: string, path: Path, reading: Reading): string {
  if (id === NO_ROLE) tolerate(reading, { path, message: `"${NO_ROLE}" is reserved` }, 'role skipped');
  else if (!ROLE_ID.test(id))
    tolerate(
      reading,
      { path, message: 'must be 1 to 32 lower-case letters, digits or hyphens' },
      'read in lower case',
    );
  return id.toLowerCase();
}

function entryCount({ entries, timeSlots }: ChainConfig): number {
  return timeSlots.reduce((count, slot) => count + 1 + slot.chain.length, entries.length);
}

export function rolesOf(
  { roles, enabled }: WrittenConfig,
  chains: readonly ChainConfig[],
  reading: Reading,
): RoleConfig[] {
  const [list, at] = Array.isArray(roles) ? [roles, ['roles']] : [roles?.list ?? [], ['roles', 'list']];
  const byId = new Map(chains.map((chain) => [chain.id, chain]));
  const sizes = new Map(chains.map((chain) => [chain, entryCount(chain)]));
  const copies = list.reduce((count, role) => {
    const tail = tailOf(role, byId);
    const own = Array.isArray(role.chain) ? role.chain.length : 1;
    return tail ? count + (sizes.get(tail) ?? 0) + own * tail.timeSlots.length : count;
  }, 0);
  if (copies > MAX_COPIED_ENTRIES) {
    reading.problems.push({
      path: at,
      message: `the roles and the chains that follow them multiply to over ${MAX_COPIED_ENTRIES} entries`,
    });
    return [];
  }
  const all = list.map((role, index): RoleConfig => {
    const { persona, description } = role;
    const id = checkedId(role.id, [...at, index, 'id'], reading);
    const chain = enabled !== false && chainOf(role, [...at, index, 'chain'], byId, reading);
    if (chain && chain.chain?.id === `role:${role.id}`)
      checkFallback(role, [...at, index, 'fallback'], byId, reading);
    return withoutUndefined({ id, persona, description, ...chain });
  });
  return withUniqueIds(all, at, reading).filter(({ id }) => id !== NO_ROLE);
}
