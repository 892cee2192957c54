import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { Button } from '../controls/buttons.tsx';
import { EditorContext } from '../controls/context.ts';
import { useKeptFocus } from '../controls/focus.ts';
import type { CardStore } from '../store.ts';
import type { Translate } from '../text/en.ts';
import { ChainTabs } from './chain-tabs.tsx';
import { Delegation } from './delegation.tsx';
import { Footer } from './footer.tsx';
import { Policy } from './policy.tsx';
import { Roles } from './roles.tsx';
import { Status } from './status.tsx';

export interface FormProps {
  store: CardStore;
  t: Translate;
}

export function Form({ store, t }: FormProps): ReactNode {
  const state = useSyncExternalStore(store.subscribe, store.getSnapshot);
  const { settings, readError, catalogError } = state;
  useEffect(() => void store.refresh(), [store]);
  const focus = useKeptFocus();
  const failure =
    (readError !== undefined && t('readFailed', { reason: readError })) ||
    (catalogError !== undefined && t('catalogFailed', { reason: catalogError }));
  return (
    <div className="fc-form" {...focus}>
      {failure && (
        <div className="fc-notice" role="alert">
          <p>{failure}</p>
          <Button label={t('retry')} onClick={() => void store.refresh()} />
        </div>
      )}
      {!settings && !failure && <p className="fc-notice">{t('loading')}</p>}
      {settings && (
        <EditorContext.Provider value={{ ...state, t, edit: store.edit }}>
          <fieldset disabled={!settings.writable}>
            <Status />
            <ChainTabs />
            <Roles />
            <Delegation />
            <Policy at={[]} />
            <Footer store={store} />
          </fieldset>
        </EditorContext.Provider>
      )}
    </div>
  );
}
