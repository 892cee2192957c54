import { type ReactNode, useId, useRef, useState } from 'react';
import { useEditor } from '../controls/context.ts';
import { type Choice, SelectField, TextField } from '../controls/fields.tsx';
import { Check, Disclosure, Group } from '../controls/groups.tsx';
import {
  type ChildFallbacks,
  childFallbacksIn,
  childFallbacksPath,
  withChildFallbacks,
} from '../draft/delegation.ts';
import { PIN_MODEL, pinsChain } from '../draft/references.ts';
import { listAt, textAt } from '../draft/tree.ts';
import { useChainChoices } from './chain-choices.ts';
import { EntryList } from './entry-list.tsx';

function Pin(): ReactNode {
  const { draft, catalog = [], t } = useEditor();
  const chains = useChainChoices();
  const provider = textAt(draft, ['delegation', 'provider']);
  const models = catalog.filter(({ id }) => !provider || id === provider).flatMap((group) => group.models);
  return (
    <Group label={t('pin')} hint={t('pinHint')}>
      <div className="fc-columns">
        <SelectField
          at={['delegation', 'provider']}
          label={t('pinProvider')}
          choices={[['', t('fromParent')], ...catalog.map(({ id }): Choice => [id, id])]}
        />
        {pinsChain(draft) ? (
          <SelectField at={PIN_MODEL} label={t('pinModel')} choices={chains} />
        ) : (
          <TextField
            at={PIN_MODEL}
            label={t('pinModel')}
            placeholder={t('fromParent')}
            suggestions={[...new Set(models.map(({ id }) => id))]}
          />
        )}
      </div>
    </Group>
  );
}

function Fallbacks(): ReactNode {
  const { draft, edit, t } = useEditor();
  const name = useId();
  const [wantsList, setWantsList] = useState(false);
  // Arrow keys pass through the other choices, which must not cost the list.
  const setAside = useRef<unknown[]>([]);
  const at = childFallbacksPath(draft);
  const written = childFallbacksIn(draft);
  const shown = written === 'none' && wantsList ? 'list' : written;
  const choose = (choice: ChildFallbacks): void => {
    if (shown === 'list') setAside.current = listAt(draft, at);
    setWantsList(choice === 'list');
    const entries = { absent: undefined, none: [], list: setAside.current }[choice];
    edit((section) => withChildFallbacks(section, entries));
  };
  return (
    <Group label={t('childFallbacks')}>
      {(['absent', 'none', 'list'] as const).map((choice) => (
        <Check
          key={choice}
          radio={name}
          label={t(`childFallbacks.${choice}`)}
          checked={choice === shown}
          onChange={() => choose(choice)}
        />
      ))}
      {shown === 'list' && <EntryList at={at} />}
      {shown !== written && <p className="fc-warning">{t('emptyChildList')}</p>}
    </Group>
  );
}

export function Delegation(): ReactNode {
  const { t } = useEditor();
  return (
    <Disclosure title={t('delegation')} within={[['delegation']]}>
      <Pin />
      <Fallbacks />
    </Disclosure>
  );
}
