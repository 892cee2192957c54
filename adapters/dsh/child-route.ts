import type { Agent, AgentOptions } from '@deepseek-ai/dsh-agent';
import { routeName } from '../../src/config/entries.ts';
import { parsePin } from '../../src/config/index.ts';
import {
  type ChainSpec,
  type Config,
  FallchainError,
  type RoleConfig,
  resolveChildChain,
} from '../../src/index.ts';
import { CHAIN_PROVIDER } from '../../src/internal.ts';
import { chainById, childChainId, isChainId } from './chain-ids.ts';
import { assertNoOwnEndpoint } from './config.ts';

export type Selection = Pick<AgentOptions, 'provider' | 'model'>;

const OVERRULED =
  'a subagent stays on its pin: its dispatch asked for a provider or model that the settings of its tool do not name';

/** The model that an agent runs on. Picking another one changes its requests, and not its options. */
export function selectionOf(agent: Agent): Selection {
  const { provider, model } = agent.session.requestHeader()?.config ?? agent.options;
  return { provider, model };
}

function chainOf(config: Config, { provider, model }: Selection): ChainSpec {
  if (!provider || !model) return { id: 'parent', entries: [], timeSlots: [] };
  if (provider === CHAIN_PROVIDER) return chainById(config, model);
  return { id: routeName({ provider, model }), entries: [{ provider, model }], timeSlots: [] };
}

/** The chain that the dispatch itself names, if it names one rather than a model. */
function chainAskedFor(config: Config, asked: Selection, parent: Selection): string | undefined {
  const model = asked.model?.trim();
  const provider = asked.provider?.trim();
  if (provider) return provider === CHAIN_PROVIDER ? model || parent.model : undefined;
  return parent.provider === CHAIN_PROVIDER && model && isChainId(config, model) ? model : undefined;
}

interface Dispatch {
  parent: Agent;
  asked: Selection;
  /** If so, `asked` gives way to an ancestor's pin and to `delegation`'s. */
  modelWritten: boolean;
  role?: RoleConfig | undefined;
}

/** The model for a child of `parent`, given what its dispatch asks for. */
export function childSelection(
  config: Config,
  { parent, asked: requested, modelWritten, role }: Dispatch,
  warn: (line: string) => void,
): Selection {
  const inherited = selectionOf(parent);
  const parentChain = chainOf(config, inherited);
  assertNoOwnEndpoint(requested);
  const isOverruled = modelWritten && (parentChain.pinned || config.delegation?.pin !== undefined);
  const asked = isOverruled ? {} : requested;
  if (isOverruled && (requested.provider?.trim() || requested.model?.trim())) warn(OVERRULED);
  const named = chainAskedFor(config, asked, inherited);
  const chain = named && named !== parentChain.id ? chainById(config, named) : undefined;
  if (chain?.pinned) return { provider: CHAIN_PROVIDER, model: chain.id };

  const child = resolveChildChain({
    parent: parentChain,
    pin: named ? undefined : parsePin({ provider: asked.provider, model: asked.model }),
    // A chain that the dispatch names ranks as a role's does, so it never replaces a pin.
    role: chain ? { id: chain.id, chain } : role,
    delegation: config.delegation,
    now: Date.now(),
  });
  for (const warning of child.warnings) warn(warning);
  if (child.reason === 'parent-chain') return inherited;
  if (child.reason === 'role-chain' || child.reason === 'pinned-chain')
    return { provider: CHAIN_PROVIDER, model: child.chain.id };
  if (child.chain.entries.length === 0)
    throw new FallchainError('EMPTY_EFFECTIVE_CHAIN', "The parent's chain has no entry for its child.");
  return { provider: CHAIN_PROVIDER, model: childChainId(child.chain, parentChain.id) };
}
