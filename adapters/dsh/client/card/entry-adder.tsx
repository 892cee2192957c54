import { type ReactNode, useMemo, useState } from 'react';
import { WILDCARD } from '../../../../src/config/entries.ts';
import { Button } from '../controls/buttons.tsx';
import { useEditor } from '../controls/context.ts';
import { entryFor } from '../draft/entries.ts';

const TYPED = 'typed';
const POOL = 'pool';

interface AdderProps {
  offersPool: boolean;
  onAdd(entry: unknown): void;
}

/** Choosing and adding are two steps, since arrow keys change a closed select's value. */
export function EntryAdder({ offersPool, onAdd }: AdderProps): ReactNode {
  const { catalog, t } = useEditor();
  const [choice, setChoice] = useState('');
  const [typed, setTyped] = useState('');
  const wildcard = t('wildcard');
  // A catalog can hold hundreds of models, and the form renders at every key press.
  const groups = useMemo(
    () =>
      catalog?.map(({ id: provider, name, models }) => (
        <optgroup key={provider} label={name}>
          {[...models.map(({ id }) => id), WILDCARD].map((model) => (
            <option key={model} value={JSON.stringify({ provider, model })}>
              {`${provider}/${model}${model === WILDCARD ? ` (${wildcard})` : ''}`}
            </option>
          ))}
        </optgroup>
      )),
    [catalog, wildcard],
  );
  const isReady = (choice === TYPED ? typed.trim() : choice) !== '';
  const add = (): void => {
    if (choice === POOL) onAdd({ pool: [] });
    else onAdd(choice === TYPED ? typed.trim() : entryFor(JSON.parse(choice)));
    if (choice === TYPED) setTyped('');
    else setChoice('');
  };
  return (
    <>
      <select
        className="fc-input"
        aria-label={t('modelToAdd')}
        value={choice}
        onChange={({ target }) => setChoice(target.value)}
      >
        <option value="">{t('chooseModel')}</option>
        {groups}
        <option value={TYPED}>{t('typeModel')}</option>
        {offersPool && <option value={POOL}>{t('newPool')}</option>}
      </select>
      {choice === TYPED && (
        <input
          className="fc-input"
          aria-label={t('typedModel')}
          placeholder="provider/model"
          spellCheck={false}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key, nativeEvent }) =>
            key === 'Enter' && !nativeEvent.isComposing && isReady && add()
          }
        />
      )}
      <Button label={t(choice === POOL ? 'addPool' : 'addModel')} disabled={!isReady} onClick={add} />
    </>
  );
}
