import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { Icon } from '../controls/buttons.tsx';
import { Form, type FormProps } from './form.tsx';

/** The form in a frame like that of dsh's own plugin cards, which dsh does not export. */
export function Card({ store, t }: FormProps): ReactNode {
  const isDirty = useSyncExternalStore(store.subscribe, () => store.getSnapshot().edits.length > 0);
  const [open, setOpen] = useState(isDirty);
  return (
    <li className="fc-card" data-open={open}>
      <button type="button" className="fc-header" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="fc-heading">
          <b>{t('title')}</b>
          <span>{t('description')}</span>
        </span>
        {isDirty && <span className="fc-tag">{t('unsaved')}</span>}
        <Icon shape="chevron" />
      </button>
      {open && <Form store={store} t={t} />}
    </li>
  );
}
