import { chainIdIn, fallbackReference } from '../../../../src/config/chain-references.ts';
import { CHAIN_PROVIDER } from '../../../../src/config/types.ts';
import { type ChainPlace, chainsIn } from './chains.ts';
import { fallbackOf, ownListsIn, rolePaths } from './roles.ts';
import { type Path, type Section, textAt, withValue } from './tree.ts';

export const PIN_MODEL: Path = ['delegation', 'model'];
const PREFIX = `${CHAIN_PROVIDER}/`;

export const pinsChain = (section: Section): boolean =>
  textAt(section, ['delegation', 'provider']).trim() === CHAIN_PROVIDER;

/** The chain that a reference names, with or without the provider in front. */
export const referenceAt = (section: Section, at: Path): string => chainIdIn(textAt(section, at).trim());

/** The last match, since renaming a declared Auto brings an imported Auto back, with the same handle. */
export const chainByHandle = (section: Section, handle: string): ChainPlace | undefined =>
  chainsIn(section).findLast((chain) => chain.handle === handle);

/** The words `none` and `inherit-root` mean something else, so a chain with such an id needs its provider. */
export const asFallback = (id: string): string => (fallbackReference(id) === id ? id : PREFIX + id);

/**
 * The draft as it will be saved. While the user edits, references keep a chain's handle, so that no half-typed
 * or swapped id can catch them. Here they get its present id.
 */
export function withRenames(draft: Section): Section {
  const references = [
    ...rolePaths(draft).map((role) => [...role, 'chain']),
    ...(pinsChain(draft) ? [PIN_MODEL] : []),
  ];
  let section = draft;
  for (const at of references) {
    const chain = chainByHandle(draft, referenceAt(draft, at));
    if (!chain?.id || chain.id === chain.handle) continue;
    section = withValue(section, at, (textAt(draft, at).includes(PREFIX) ? PREFIX : '') + chain.id);
  }
  for (const list of ownListsIn(draft)) {
    const handle = fallbackOf(draft, list);
    const chain = handle === undefined ? undefined : chainByHandle(draft, handle);
    if (chain?.id && chain.id !== chain.handle)
      section = withValue(section, list.with(-1, 'fallback'), asFallback(chain.id));
  }
  // Cloning drops the handles, which are symbols.
  return structuredClone(section);
}
