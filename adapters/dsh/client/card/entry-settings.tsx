import type { ReactNode } from 'react';
import { useEditor } from '../controls/context.ts';
import { TextField } from '../controls/fields.tsx';
import { Findings } from '../controls/findings.tsx';
import { withEntryKey } from '../draft/entries.ts';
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
        {(inPool || valueAt(draft, [...at, 'weight']) !== undefined) &&
          field('weight', t('default', { value: '1' }))}
        {field('hedgeAfterMs', t('asPolicy'))}
      </div>
      <Findings at={at} exact />
    </div>
  );
}
