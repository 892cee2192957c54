import type { ReactNode } from 'react';
import { Button } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import { isTurnedOff, withChainsOn } from '../draft/chains.ts';

/** Why the chains below may not be the ones that run. */
export function Status(): ReactNode {
  const { settings, draft, edit, t } = useEditor();
  const refusal = settings?.file?.refusal;
  return (
    <>
      {!settings?.writable && <p className="fc-notice">{t('readOnly')}</p>}
      {refusal && (
        <details className="fc-notice fc-refusal">
          <summary className="fc-error">{t('refused')}</summary>
          {refusal}
        </details>
      )}
      {isTurnedOff(draft) && (
        <div className="fc-notice">
          <p>{t('turnedOff')}</p>
          <Button label={t('turnOn')} onClick={() => edit(withChainsOn)} />
        </div>
      )}
    </>
  );
}
