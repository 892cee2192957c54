import { AUTO, checkUniqueIds } from './chains.ts';
import { normalizeEntries } from './entries.ts';
import { didYouMean } from './near-miss.ts';
import type { Findings, Path } from './problems.ts';
import { problemsOf } from './schema/check.ts';
import type { WrittenConfig } from './schema/config.ts';
import { entriesSchema } from './schema/entry.ts';
import type { WrittenRole } from './schema/roles.ts';
import { CHAIN_PROVIDER, type ChainConfig, type Entry, type RoleConfig } from './types.ts';

/** Each role with entries of its own gets a copy of Auto, so their product needs a bound. */
const MAX_COPIED_ENTRIES = 200_000;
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
  { problems }: Findings,
): ChainConfig | undefined {
  const { chain = [] } = role;
  if (typeof chain !== 'string') return ownChain(role, chain, chains.get(AUTO));
  const id = chain.replace(`${CHAIN_PROVIDER}/`, '');
  const named = chains.get(chain) ?? chains.get(id);
  if (named) return named;
  if (id === chain && chain.includes('/')) {
    const own = entriesSchema.safeParse(chain);
    if (own.success) return ownChain(role, own.data, chains.get(AUTO));
    problems.push(...problemsOf(own.error.issues, path));
  } else {
    const hint = problems.length < MAX_SUGGESTIONS ? didYouMean(id, [...chains.keys()]) : '';
    problems.push({ path, message: `unknown chain ${JSON.stringify(id)}${hint}` });
  }
  return undefined;
}

function entryCount({ entries, timeSlots }: ChainConfig): number {
  return timeSlots.reduce((count, slot) => count + 1 + slot.chain.length, entries.length);
}

export function rolesOf(
  { roles, enabled }: WrittenConfig,
  chains: readonly ChainConfig[],
  findings: Findings,
): RoleConfig[] {
  const [list, at] = Array.isArray(roles) ? [roles, ['roles']] : [roles?.list ?? [], ['roles', 'list']];
  checkUniqueIds(list, at, findings);
  const byId = new Map(chains.map((chain) => [chain.id, chain]));
  const auto = byId.get(AUTO);
  const ownEntries = list.reduce(
    (count, { chain = [] }) => count + (Array.isArray(chain) ? chain.length : 1),
    0,
  );
  if (auto && list.length * entryCount(auto) + ownEntries * auto.timeSlots.length > MAX_COPIED_ENTRIES) {
    findings.problems.push({
      path: at,
      message: `the roles and the chain ${AUTO} multiply to over ${MAX_COPIED_ENTRIES} entries`,
    });
    return [];
  }
  return list.map((role, index) => {
    const { chain: _written, fallback: _fallback, ...texts } = role;
    const chain = enabled === false ? undefined : chainOf(role, [...at, index, 'chain'], byId, findings);
    return chain ? { ...texts, chain } : texts;
  });
}
