import { type ReactNode, useRef } from 'react';
import { type Path, valueAt, withValue } from '../draft/tree.ts';
import { Button } from './buttons.tsx';
import { useEditor } from './context.ts';

/** Removes a key that is set, so that its default holds. */
export function Reset({ at, name }: { at: Path; name: string }): ReactNode {
  const { draft, edit, t } = useEditor();
  const root = useRef<HTMLSpanElement>(null);
  if ((valueAt(draft, at) ?? undefined) === undefined) return null;
  const reset = (): void => {
    // The button is about to go, and the focus would go with it.
    root.current?.parentElement?.querySelector<HTMLElement>('input, select')?.focus();
    edit((section) => withValue(section, at, undefined));
  };
  return (
    <span ref={root} className="fc-reset">
      <Button look="link" label={t('reset')} name={t('resetNamed', { name })} onClick={reset} />
    </span>
  );
}
