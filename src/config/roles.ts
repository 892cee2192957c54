import { AUTO, withUniqueIds } from './chains.ts';
import { normalizeEntries } from './entries.ts';
import { MAX_COPIED_ENTRIES } from './lists.ts';
import { didYouMean } from './near-miss.ts';
import type { Path } from './problems.ts';
import type { WrittenConfig } from './schema/config.ts';
import { entriesSchema } from './schema/entry.ts';
import { ROLE_ID, type WrittenRole } from './schema/roles.ts';
import { type Reading, tolerate } from './schema/schema.ts';
import { withoutUndefined } from './schema/structure.ts';
import { CHAIN_PROVIDER, type ChainConfig, type Entry, NO_ROLE, type RoleConfig } from './types.ts';

const MAX_SUGGESTIONS = 20;

function ownChain(
  role: WrittenRole,
  own: readonly Entry[],
  auto: ChainConfig | undefined,
): ChainConfig | undefined {
  if (own.length === 0) return undefined;
  const tail = role.fallback === 'none' ? undefined : auto;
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
  chains: ReadonlyMap<string, ChainConfig>,
  reading: Reading,
): Pick<RoleConfig, 'chain' | 'missingChain'> {
  const { chain = [] } = role;
  const auto = chains.get(AUTO);
  const missing = (missingChain: string, message: string): Pick<RoleConfig, 'missingChain'> => {
    tolerate(reading, { path, message }, "the role's dispatches fail");
    return { missingChain };
  };
  if (chain === null) return missing(`role:${role.id}`, 'has no usable entry');
  if (typeof chain !== 'string') return { chain: ownChain(role, chain, auto) };
  const id = chain.replace(`${CHAIN_PROVIDER}/`, '');
  const named = chains.get(chain) ?? chains.get(id);
  if (named) return { chain: named };
  if (id === chain && chain.includes('/')) {
    const own = entriesSchema.read(chain, path, reading) ?? [];
    return own.length > 0 ? { chain: ownChain(role, own, auto) } : { missingChain: `role:${role.id}` };
  }
  const isFew = reading.problems.length + reading.warnings.length < MAX_SUGGESTIONS;
  return missing(id, `unknown chain ${JSON.stringify(id)}${isFew ? didYouMean(id, [...chains.keys()]) : ''}`);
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
  const auto = byId.get(AUTO);
  const ownEntries = list.reduce(
    (count, { chain = [] }) => count + (Array.isArray(chain) ? chain.length : 1),
    0,
  );
  if (auto && list.length * entryCount(auto) + ownEntries * auto.timeSlots.length > MAX_COPIED_ENTRIES) {
    reading.problems.push({
      path: at,
      message: `the roles and the chain ${AUTO} multiply to over ${MAX_COPIED_ENTRIES} entries`,
    });
    return [];
  }
  const all = list.map((role, index): RoleConfig => {
    const { persona, description } = role;
    const id = checkedId(role.id, [...at, index, 'id'], reading);
    const chain = enabled !== false && chainOf(role, [...at, index, 'chain'], byId, reading);
    return withoutUndefined({ id, persona, description, ...chain });
  });
  return withUniqueIds(all, at, reading).filter(({ id }) => id !== NO_ROLE);
}
