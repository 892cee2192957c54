import type { ReactNode } from 'react';
import { EFFORTS } from '../../rules.ts';
import { useEditor } from '../controls/context.ts';
import { type Choice, SelectField, TextField } from '../controls/fields.tsx';
import { Findings } from '../controls/findings.tsx';
import { effortOf, withEffort, withEntryKey } from '../draft/entries.ts';
import { numberOrText } from '../draft/policy.ts';
import { type Path, valueAt } from '../draft/tree.ts';

export function EntrySettings({ at, inPool }: { at: Path; inPool: boolean }): ReactNode {
  const { draft, edit, t } = useEditor();
  const field = (key: 'weight' | 'hedgeAfterMs', placeholder: string): ReactNode => (
    <TextField
      at={[...at, key]}
      label={t(key)}
      placeholder={placeholder}
      onInput={(text) =>
        edit((section) => withEntryKey(section, at, key, text ? numberOrText(text) : undefined))
      }
    />
  );
  return (
    <div className="fc-stack">
      <div className="fc-grid">
        <SelectField
          at={[...at, 'model']}
          label={t('effort')}
          choices={[['', t('asSession')], ...EFFORTS.map((effort): Choice => [effort, effort])]}
          value={effortOf(valueAt(draft, at))}
          onInput={(effort) => edit((section) => withEffort(section, at, effort))}
        />
        {(inPool || valueAt(draft, [...at, 'weight']) !== undefined) &&
          field('weight', t('default', { value: '1' }))}
        {field('hedgeAfterMs', t('asPolicy'))}
      </div>
      <Findings at={at} exact />
    </div>
  );
}
