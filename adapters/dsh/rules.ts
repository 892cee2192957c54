/** How dsh reads a config. The web card and the command line use this too, so it imports nothing from dsh. */
import { WILDCARD } from '../../src/config/entries.ts';
import type { HostRules } from '../../src/config/host-rules.ts';
import type { ChainConfig, Entry, Policy } from '../../src/config/types.ts';

const OFFICIAL_PROVIDERS: readonly string[] = ['deepseek-official', 'deepseek-account'];

/** dsh's reasoning efforts, lowest first. A provider may add others. */
export const EFFORTS: readonly string[] = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];

/** `model@high` sets an effort. Any other `@`, as in Vertex's dated ids, is part of the name. */
export function splitEffort(model: string): Pick<Entry, 'model' | 'options'> {
  const at = model.lastIndexOf('@');
  const reasoningEffort = model.slice(at + 1);
  return at > 0 && EFFORTS.includes(reasoningEffort)
    ? { model: model.slice(0, at), options: { reasoningEffort } }
    : { model };
}

export const DSH_RULES: HostRules = {
  policy: ({ revertPolicy }) => ({
    requireOfficialTail: true,
    // `never` means "for this session", and only `timer` and `half-open` keep health by session.
    ...(revertPolicy === 'never' && { recovery: 'timer' }),
  }),
  tz: 'Asia/Shanghai',
  slotsPrepend: true,
  lenient: true,
  splitModel: splitEffort,
};

/** Whether a chain's entries fail to end in one exact model of DeepSeek's own. */
export function lacksOfficialTail(chain: { entries: readonly Entry[] }): boolean {
  const tail = chain.entries.at(-1);
  return !tail || !OFFICIAL_PROVIDERS.includes(tail.provider) || tail.model === WILDCARD;
}

/** Why dsh refuses calls to a declared chain for its last entry, if it does. */
export function tailFault(chain: ChainConfig, policy: Policy): string | undefined {
  const isRequired = chain.policy?.requireOfficialTail ?? policy.requireOfficialTail;
  if (!isRequired || chain.entries.length === 0 || !lacksOfficialTail(chain)) return undefined;
  return (
    `The chain ${chain.id} must end in one exact ${OFFICIAL_PROVIDERS.join(' or ')} model. ` +
    'Add one, or set requireOfficialTail: false.'
  );
}
