import { AUTO } from '../../../../src/config/chains.ts';
import { hasHermesFallbacks } from '../../../../src/config/hermes.ts';
import { isBlank, isMapping } from '../../../../src/config/schema/structure.ts';
import { flag } from '../../../../src/config/schema/values.ts';
import { HERMES_KEYS, writtenHermesEntries } from './hermes.ts';
import {
  listAt,
  type Path,
  type Section,
  textAt,
  unusedName,
  valueAt,
  withItem,
  withoutItem,
  withValue,
} from './tree.ts';

/** Where one chain's parts stand in the section. */
export interface ChainPlace {
  id: string;
  /** The id that it had before the user began to edit it. The draft's references use this. */
  handle: string;
  /** Other tools' keys make the chain Auto without an item in `chains`. */
  source: 'chains' | 'rootChain' | 'hermes';
  /** In `chains`; 0 for an imported chain, which goes there once it is declared. */
  index: number;
  entries: Path;
  slots: Path;
}

/** A symbol, so that it follows its chain through copies and moves, and is never compared or saved. */
const HANDLE = Symbol('handle');

function importedChain(section: Section): ChainPlace[] {
  const auto = { id: AUTO, handle: AUTO, index: 0, slots: ['timeSlots'] };
  const hasRoot = listAt(section, ['rootChain']).length > 0;
  if (!hasRoot && (hasHermesFallbacks(section) || !isBlank(section.model)))
    return [{ ...auto, source: 'hermes', entries: ['model'] }];
  const exists = hasRoot || listAt(section, auto.slots).length > 0;
  return exists ? [{ ...auto, source: 'rootChain', entries: ['rootChain'] }] : [];
}

/** In the order of the parsed config's chains. */
export function chainsIn(section: Section): ChainPlace[] {
  const declared = listAt(section, ['chains']).map((item, index): ChainPlace => {
    const id = textAt(item, ['id']).trim();
    const handle = (item as { [HANDLE]?: string } | null)?.[HANDLE];
    const at = ['chains', index];
    // A chain that had no id has nothing that refers to it yet.
    return {
      id,
      handle: handle || id,
      source: 'chains',
      index,
      entries: [...at, 'entries'],
      slots: [...at, 'timeSlots'],
    };
  });
  return declared.some(({ id }) => id === AUTO) ? declared : [...importedChain(section), ...declared];
}

export function withNewChain(section: Section): Section {
  const taken = chainsIn(section).flatMap(({ id, handle }) => [id, handle]);
  const id = unusedName(taken, (count) => (count === 1 ? AUTO : `Chain-${count}`));
  return withItem(section, ['chains'], { id, entries: [] });
}

/** Roles that point at it are left to fail the check, so that the user decides where they run. */
export function withoutChain(section: Section, chain: ChainPlace): Section {
  if (chain.source === 'chains') return withoutItem(section, ['chains'], chain.index);
  const keys = ['rootChain', 'timeSlots', ...(chain.source === 'hermes' ? HERMES_KEYS : [])];
  return keys.reduce((rest, key) => withValue(rest, [key], undefined), section);
}

/** Moves an imported chain into `chains`, where it can have another id and a label. */
export function withChainDeclared(section: Section, chain: ChainPlace): Section {
  const entries = chain.source === 'hermes' ? writtenHermesEntries(section) : listAt(section, chain.entries);
  const timeSlots = listAt(section, chain.slots);
  const declared = { id: chain.id, entries, ...(timeSlots.length > 0 && { timeSlots }) };
  return withItem(withoutChain(section, chain), ['chains'], declared, 0);
}

/** References keep the chain's handle until the draft is saved. */
export function withChainId(section: Section, chain: ChainPlace, id: string): Section {
  const at = ['chains', chain.index];
  const item = valueAt(section, at);
  const marked = withValue(section, at, { ...(isMapping(item) && item), [HANDLE]: chain.handle });
  return withValue(marked, [...at, 'id'], id);
}

export const isTurnedOff = (section: Section): boolean => flag.safeParse(section.enabled).data === false;
export const withChainsOn = (section: Section): Section => withValue(section, ['enabled'], undefined);
