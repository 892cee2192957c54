import type { ChainConfig, Config } from '../../src/config/types.ts';
import { roleWarning } from '../../src/delegation/roles.ts';
import { type ChildChain, type PinInput, resolveChildChain, resolveRole } from '../../src/index.ts';

export interface ChildOptions {
  role?: string;
  pin?: string;
}

export interface ChildExplanation extends ChildChain {
  role: string | undefined;
  why: string[];
}

/** Splits at the first slash, as an entry does. Either side may be left out. */
function pinOf(written: string): PinInput {
  const slash = written.indexOf('/');
  return { provider: written.slice(0, Math.max(slash, 0)), model: written.slice(slash + 1) };
}

function reasonsFor({ reason, pinnedBy, chain }: ChildChain, roleHasChain: boolean): string[] {
  const source = pinnedBy === 'dispatch' ? '--pin' : 'the "delegation" section';
  const first = pinnedBy
    ? `The child is pinned by ${source}${roleHasChain ? ", and a pin outranks its role's chain" : ''}.`
    : "The child is not pinned, so it starts on its parent's first entry.";
  switch (reason) {
    case 'role-chain':
      return [`The child is not pinned, and its role has the chain ${chain.id}.`];
    case 'pinned-chain':
      return [first, `The pin is the chain ${chain.id}, which has its own fallbacks.`];
    case 'parent-chain':
      return ["The child is not pinned and has no fallbacks of its own, so it keeps its parent's chain."];
    case 'declared-fallbacks':
      return [first, 'Then come the entries of delegation.fallback_providers.'];
    case 'declared-none':
      return [first, 'Nothing follows, because delegation.fallback_providers is [].'];
    case 'pin-only':
      return [first, 'Nothing follows: a pin falls back only to delegation.fallback_providers.'];
  }
}

export function explainChild(
  config: Config,
  parent: ChainConfig,
  now: number,
  options: ChildOptions,
): ChildExplanation {
  const role = resolveRole(config, options);
  const pin = options.pin === undefined ? undefined : pinOf(options.pin);
  const child = resolveChildChain({ parent, pin, role, delegation: config.delegation, now });
  const doubt = roleWarning(config, options);
  if (doubt) child.warnings.push(doubt);
  return { ...child, role: role?.id, why: reasonsFor(child, role?.chain !== undefined) };
}
