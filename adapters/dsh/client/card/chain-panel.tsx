import type { ReactNode } from 'react';
import { Button } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import { TextField } from '../controls/fields.tsx';
import { Group } from '../controls/groups.tsx';
import { type ChainPlace, withChainDeclared, withChainId } from '../draft/chains.ts';
import { policyIn } from '../draft/policy.ts';
import { EntryList } from './entry-list.tsx';
import { Policy } from './policy.tsx';
import { TimeSlots } from './time-slots.tsx';

function Names({ chain }: { chain: ChainPlace }): ReactNode {
  const { edit, t } = useEditor();
  return (
    <div className="fc-columns">
      <TextField
        at={['chains', chain.index, 'id']}
        label={t('chainId')}
        hint={t('chainIdHint')}
        onInput={(text) => edit((section) => withChainId(section, chain, text))}
      />
      <TextField at={['chains', chain.index, 'label']} label={t('chainLabel')} hint={t('chainLabelHint')} />
    </div>
  );
}

function Imported({ chain }: { chain: ChainPlace }): ReactNode {
  const { edit, t } = useEditor();
  return (
    <div className="fc-notice">
      <p>{t(chain.source === 'hermes' ? 'fromHermes' : 'fromRootChain')}</p>
      <Button label={t('declare')} onClick={() => edit((section) => withChainDeclared(section, chain))} />
    </div>
  );
}

export function ChainPanel({ chain }: { chain: ChainPlace }): ReactNode {
  const { draft, t } = useEditor();
  const at = chain.source === 'chains' ? ['chains', chain.index] : undefined;
  const { requireOfficialTail } = policyIn(draft, at);
  if (chain.source === 'hermes') return <Imported chain={chain} />;
  return (
    <>
      {chain.source === 'chains' ? <Names chain={chain} /> : <Imported chain={chain} />}
      <Group label={t('models')} hint={t(requireOfficialTail ? 'modelsTailHint' : 'modelsHint')}>
        <EntryList at={chain.entries} keepTail={requireOfficialTail} />
      </Group>
      <TimeSlots at={chain.slots} />
      {at && <Policy at={at} />}
    </>
  );
}
