import { AUTO } from '../../../../src/config/chains.ts';
import { CHAIN_PROVIDER } from '../../../../src/config/types.ts';
import { type ChainPlace, chainsIn } from './chains.ts';
import { membersOf, nameOf } from './entries.ts';
import { goesOnToAuto, ownListsIn, rolePaths } from './roles.ts';
import { listAt, type Path, type Section, textAt, withValue } from './tree.ts';

export const PIN_MODEL: Path = ['delegation', 'model'];
const PREFIX = `${CHAIN_PROVIDER}/`;

export const pinsChain = (section: Section): boolean =>
  textAt(section, ['delegation', 'provider']).trim() === CHAIN_PROVIDER;

/** The chain that a reference names, with or without the provider in front. */
export const referenceAt = (section: Section, at: Path): string =>
  textAt(section, at).trim().replace(PREFIX, '');

/** Renaming a declared Auto can uncover an imported one, which comes first, and references stay with the renamed. */
export const chainByHandle = (section: Section, handle: string): ChainPlace | undefined =>
  chainsIn(section).findLast((chain) => chain.handle === handle);

/** The own lists of the roles that went on to Auto, and would stop short now that it has another id. */
export function listsLosingAuto(draft: Section): Path[] {
  const id = chainByHandle(draft, AUTO)?.id;
  return !id || id === AUTO ? [] : ownListsIn(draft).filter((list) => goesOnToAuto(draft, list));
}

/** A role can go on to no chain but Auto, so it gets a copy of the renamed chain's entries. */
function withAutoCopied(section: Section, list: Path, auto: ChainPlace): Section {
  const own = new Set(membersOf(section, list).map((at) => nameOf(section, at)));
  const backups = listAt(section, auto.entries).filter((entry) => !own.has(nameOf(entry)));
  const longer = withValue(section, list, [...listAt(section, list), ...backups]);
  return withValue(longer, list.with(-1, 'fallback'), 'none');
}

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
  const auto = chainByHandle(draft, AUTO);
  if (auto) for (const list of listsLosingAuto(draft)) section = withAutoCopied(section, list, auto);
  // The copy has no handles.
  return structuredClone(section);
}
