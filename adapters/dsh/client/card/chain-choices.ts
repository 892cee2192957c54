import { useEditor } from '../controls/context.ts';
import type { Choice } from '../controls/fields.tsx';
import { chainsIn } from '../draft/chains.ts';

/** The chains by their present ids. The values are their handles, which a rename leaves alone. */
export function useChainChoices(): Choice[] {
  const { draft, t } = useEditor();
  const named = chainsIn(draft).filter(({ handle }) => handle !== '');
  return [...new Map(named.map(({ handle, id }) => [handle, id || t('unnamed')]))];
}
