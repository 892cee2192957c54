import type { ChainSpec } from '../chains/chain.ts';
import { undispatchable } from '../chains/route-list.ts';
import { parsePin } from '../config/delegation.ts';
import { normalizeEntries, resolveWildcards, routeLabel } from '../config/entries.ts';
import type { PinInput } from '../config/input.ts';
import { groupedByPool } from '../config/pools.ts';
import { CHAIN_PROVIDER, type Delegation, type Entry, type RoleConfig } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import { activeSlot } from '../slots/index.ts';
import { pinnedEntries } from './pin.ts';

export interface ChildChainInput {
  /** The parent's chain, or an earlier child's. */
  parent: ChainSpec;
  /** The dispatch's own pin. */
  pin?: PinInput | undefined;
  role?: RoleConfig | undefined;
  delegation?: Delegation | undefined;
  /** Picks the time slot that the parent's first entry comes from. Without it, no slot applies. */
  now?: number | undefined;
}

export type ChildChainReason =
  /** The role points at a chain. */
  | 'role-chain'
  /** `delegation` pins every child to a chain. */
  | 'pinned-chain'
  /** The first route is followed by `delegation.fallback_providers`. */
  | 'declared-fallbacks'
  /** `delegation.fallback_providers` is `[]`. */
  | 'declared-none'
  /** The child is pinned, and no usable fallbacks are declared. */
  | 'pin-only'
  | 'parent-chain';

export interface ChildChain {
  /** The child's chain. It is the `parent` of the child's own children. */
  chain: ChainSpec;
  /** The routes at `now`, as `provider/model`, or `provider/model#id`. */
  routes: string[];
  reason: ChildChainReason;
  /** Where the pin came from, if the child is pinned. */
  pinnedBy?: 'dispatch' | 'ancestor' | 'delegation';
  warnings: string[];
}

function entriesAt({ entries, timeSlots }: ChainSpec, now: number | undefined): Entry[] {
  const slot = now === undefined ? undefined : activeSlot(timeSlots, now);
  return resolveWildcards(slot?.chain ?? entries).filter((entry) => !undispatchable(entry));
}

const missingChain = (asker: string, id: string): FallchainError =>
  new FallchainError(
    'UNKNOWN_CHAIN',
    `${asker} needs the chain ${JSON.stringify(id)}, which is not declared.`,
  );

function pinOf(input: ChildChainInput, first: Entry[]): Pick<ChildChain, 'pinnedBy'> & { head?: Entry[] } {
  const own = parsePin(input.pin);
  if (own) return { pinnedBy: 'dispatch', head: pinnedEntries(own, first) };
  if (input.parent.pinned) return { pinnedBy: 'ancestor', head: first };
  const { pin, pinnedChain } = input.delegation ?? {};
  if (pinnedChain) return { pinnedBy: 'delegation' };
  if (pin?.provider === CHAIN_PROVIDER) throw missingChain('The delegation pin', pin.model ?? '');
  return pin ? { pinnedBy: 'delegation', head: pinnedEntries(pin, first) } : {};
}

/** Decides a subagent's routes from its pin, its role and the `delegation` section. Pure. */
export function resolveChildChain(input: ChildChainInput): ChildChain {
  const { parent, role, now } = input;
  const [first = []] = groupedByPool(entriesAt(parent, now));
  const { pinnedBy, head = first } = pinOf(input, first);
  const declared = input.delegation?.fallbackProviders ?? 'absent';
  const decide = (reason: ChildChainReason, chain: ChainSpec): ChildChain => ({
    chain,
    routes: entriesAt(chain, now).map(routeLabel),
    reason,
    ...(pinnedBy && { pinnedBy }),
    warnings:
      declared === 'malformed' && reason !== 'role-chain' && reason !== 'pinned-chain'
        ? [
            `delegation.fallback_providers has no usable entry, so the child ${pinnedBy ? 'has no fallback' : "uses its parent's chain"}`,
          ]
        : [],
  });

  const pinnedChain = pinnedBy === 'delegation' && input.delegation?.pinnedChain;
  if (pinnedChain) return decide('pinned-chain', pinnedChain);
  if (!pinnedBy && role?.missingChain !== undefined)
    throw missingChain(`The role ${role.id}`, role.missingChain);
  if (!pinnedBy && role?.chain) return decide('role-chain', role.chain);
  if (!pinnedBy && typeof declared === 'string') return decide('parent-chain', parent);
  const backups = typeof declared === 'string' ? [] : declared;
  const entries = normalizeEntries([...head, ...backups]);
  const reason =
    typeof declared === 'string' ? 'pin-only' : backups.length > 0 ? 'declared-fallbacks' : 'declared-none';
  return decide(reason, {
    id: 'delegation',
    entries,
    timeSlots: [],
    pinned: pinnedBy !== undefined,
    ...(parent.policy && { policy: parent.policy }),
  });
}
