import type { ChainSpec } from '../chains/chain.ts';
import { undispatchable } from '../chains/route-list.ts';
import { normalizeEntries, resolveWildcards, routeName } from '../config/entries.ts';
import { type PinInput, parsePin } from '../config/index.ts';
import type { Delegation, Entry, Pin, RoleConfig } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import { activeSlot } from '../slots/index.ts';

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
  /** The routes at `now`, as `provider/model`. */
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

/** Fills in what a pin leaves out from the parent's first entry. */
function pinnedEntry(pin: Pin, first: Entry | undefined): Entry {
  const provider = pin.provider ?? first?.provider;
  const model = pin.model ?? first?.model;
  if (provider === undefined || model === undefined) {
    const missing = provider === undefined ? 'provider' : 'model';
    throw new FallchainError(
      'EMPTY_EFFECTIVE_CHAIN',
      `The pin names no ${missing}, and the parent's chain has no entry to take one from.`,
    );
  }
  const entry: Entry = { ...pin, provider, model };
  const problem = undispatchable(entry);
  if (problem) {
    throw new FallchainError(
      'UNDISPATCHABLE_EFFECTIVE_HEAD',
      `${routeName(entry)} cannot be a pin: it is not one model.`,
    );
  }
  if (!first || pin.provider !== undefined || pin.baseUrl !== undefined) return entry;
  // A model alone stays on the parent's endpoint, which may be a private one.
  const hasOwnKey = (pin.keyEnv ?? pin.apiKey) !== undefined;
  if (model === first.model && !hasOwnKey) return first;
  const { baseUrl, keyEnv, apiKey } = first;
  return {
    ...(baseUrl && { baseUrl }),
    ...(!hasOwnKey && keyEnv && { keyEnv }),
    ...(!hasOwnKey && apiKey && { apiKey }),
    ...entry,
  };
}

function pinOf(
  input: ChildChainInput,
  first: Entry | undefined,
): Pick<ChildChain, 'pinnedBy'> & { head?: Entry } {
  const own = parsePin(input.pin);
  if (own) return { pinnedBy: 'dispatch', head: pinnedEntry(own, first) };
  if (input.parent.pinned) return { pinnedBy: 'ancestor', head: first };
  const declared = input.delegation?.pin;
  return declared ? { pinnedBy: 'delegation', head: pinnedEntry(declared, first) } : {};
}

/** Decides a subagent's routes from its pin, its role and the `delegation` section. Pure. */
export function resolveChildChain(input: ChildChainInput): ChildChain {
  const { parent, role, now } = input;
  const [first] = entriesAt(parent, now);
  const { pinnedBy, head = first } = pinOf(input, first);
  const declared = input.delegation?.fallbackProviders ?? 'absent';
  const decide = (reason: ChildChainReason, chain: ChainSpec): ChildChain => ({
    chain,
    routes: entriesAt(chain, now).map(routeName),
    reason,
    ...(pinnedBy && { pinnedBy }),
    warnings:
      declared === 'malformed' && reason !== 'role-chain'
        ? [
            `delegation.fallback_providers has no usable entry, so the child ${pinnedBy ? 'has no fallback' : "uses its parent's chain"}`,
          ]
        : [],
  });

  if (!pinnedBy && role?.chain) return decide('role-chain', role.chain);
  if (!pinnedBy && typeof declared === 'string') return decide('parent-chain', parent);
  const backups = typeof declared === 'string' ? [] : declared;
  const entries = normalizeEntries(head ? [head, ...backups] : backups);
  const reason =
    typeof declared === 'string' ? 'pin-only' : backups.length > 0 ? 'declared-fallbacks' : 'declared-none';
  return decide(reason, { id: 'delegation', entries, timeSlots: [], pinned: pinnedBy !== undefined });
}
