import type { ReactNode } from 'react';
import { type Path, valueAt, withValue } from '../draft/tree.ts';
import { Button } from './buttons.tsx';
import { useEditor } from './context.ts';

/** Removes a key that is set, so that its default holds. */
export function Reset({ at, name }: { at: Path; name: string }): ReactNode {
  const { draft, edit, t } = useEditor();
  if ((valueAt(draft, at) ?? undefined) === undefined) return null;
  const reset = (): void => edit((section) => withValue(section, at, undefined));
  return (
    <span className="fc-reset">
      <Button look="link" label={t('reset')} name={t('resetNamed', { name })} onClick={reset} />
    </span>
  );
}
