import { CHAIN_PROVIDER } from '../../../../src/config/types.ts';
import { chainsIn } from './chains.ts';
import { membersOf, type Route, routeOf } from './entries.ts';
import { chainByHandle } from './references.ts';
import { type Section, valueAt } from './tree.ts';

/**
 * What dsh's default model must become so that new sessions still start, if the draft renames or removes its
 * chain. A removed one gives way to the first chain or, with none left, to its own first model.
 */
export function nextDefaultModel(stored: Section, draft: Section, now: Route | undefined): Route | undefined {
  const old = now?.provider === CHAIN_PROVIDER ? chainByHandle(stored, now.model) : undefined;
  if (!old) return undefined;
  const chains = chainsIn(draft);
  const heir = chainByHandle(draft, old.id) ?? chains.find(({ id }) => id === old.id) ?? chains[0];
  if (heir) return heir.id && heir.id !== old.id ? { provider: CHAIN_PROVIDER, model: heir.id } : undefined;
  const [first] = membersOf(stored, old.entries).flatMap((at) => routeOf(valueAt(stored, at)) ?? []);
  return first && { provider: first.provider, model: first.model };
}
