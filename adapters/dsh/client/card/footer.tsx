import type { ReactNode } from 'react';
import { Button } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import type { Finding } from '../draft/finding.ts';
import { valueAt, withValue } from '../draft/tree.ts';
import type { CardStore } from '../store.ts';
import { explain } from '../text/explain.ts';
import { placeOf } from '../text/place.ts';

const MAX_LISTED = 20;

/** Every finding is listed here too, as its control may be on another tab, or the card may have none. */
function FindingLine({ finding }: { finding: Finding }): ReactNode {
  const { path, message, blocksSave } = finding;
  const { draft, written, edit, t } = useEditor();
  const isStrayKey = message.startsWith('unknown key') && valueAt(draft, path) !== undefined;
  return (
    <li className={blocksSave ? 'fc-error' : 'fc-warning'}>
      {path.length > 0 && <b>{t('place', { place: placeOf(written, path, t) })}</b>}
      {explain(finding, t)}{' '}
      {isStrayKey && (
        <Button
          look="link"
          label={t('removeKey')}
          onClick={() => edit((section) => withValue(section, path, undefined))}
        />
      )}
    </li>
  );
}

export function Footer({ store }: { store: CardStore }): ReactNode {
  const { findings, conflicts, edits, phase, canSave, saveError, defaultModelError, t } = useEditor();
  const isSaving = phase === 'saving';
  const errorsFirst = findings.toSorted((one, other) => Number(other.blocksSave) - Number(one.blocksSave));
  return (
    <div className="fc-footer" data-unsaved={edits.length > 0}>
      <ul aria-label={t('findings')} aria-live="polite">
        {errorsFirst.slice(0, MAX_LISTED).map((finding) => (
          <FindingLine key={JSON.stringify(finding)} finding={finding} />
        ))}
      </ul>
      {conflicts.length > 0 && (
        <div className="fc-notice" role="alert">
          <p>{t('conflict', { keys: conflicts.join(', ') })}</p>
          <Button label={t('takeFile')} onClick={() => store.resolveConflicts('file')} />
          <Button label={t('keepDraft')} onClick={() => store.resolveConflicts('draft')} />
        </div>
      )}
      {saveError !== undefined && (
        <p className="fc-error" role="alert">
          {t('saveFailed', { reason: saveError })}
        </p>
      )}
      {defaultModelError && (
        <p className="fc-error" role="alert">
          {t('defaultModelFailed', defaultModelError)}
        </p>
      )}
      <div className="fc-actions">
        <p className="fc-hint" role="status">
          {phase === 'saved' && t('saved')}
        </p>
        <Button
          label={t('discard')}
          disabled={edits.length === 0 || isSaving}
          onClick={() => store.discard()}
        />
        <Button
          look="primary"
          label={t(isSaving ? 'saving' : 'save')}
          disabled={!canSave || isSaving}
          onClick={() => void store.save()}
        />
      </div>
    </div>
  );
}
