import { AUTO } from '../../../../src/config/chains.ts';
import { hasHermesFallbacks, hermesEntries } from '../../../../src/config/hermes.ts';
import { newReading } from '../../../../src/config/schema/schema.ts';
import { isBlank } from '../../../../src/config/schema/structure.ts';
import { CHAIN_PROVIDER } from '../../../../src/config/types.ts';
import { DSH_RULES } from '../../rules.ts';
import { rolesPath } from './roles.ts';
import {
  listAt,
  type Path,
  type Section,
  textAt,
  unusedName,
  withItem,
  withoutItem,
  withValue,
} from './tree.ts';

/** Where one chain's parts stand in the section. */
export interface ChainPlace {
  id: string;
  /** Other tools' keys make the chain Auto without an item in `chains`. */
  source: 'chains' | 'rootChain' | 'hermes';
  /** In `chains`; 0 for an imported chain, which goes there once it is declared. */
  index: number;
  entries: Path;
  slots: Path;
}

const HERMES_KEYS = ['model', 'fallback_providers', 'fallback_model'];

function importedChain(section: Section): ChainPlace[] {
  const auto = { id: AUTO, index: 0, slots: ['timeSlots'] };
  const hasRoot = listAt(section, ['rootChain']).length > 0;
  if (!hasRoot && (hasHermesFallbacks(section) || !isBlank(section.model)))
    return [{ ...auto, source: 'hermes', entries: ['model'] }];
  const exists = hasRoot || listAt(section, auto.slots).length > 0;
  return exists ? [{ ...auto, source: 'rootChain', entries: ['rootChain'] }] : [];
}

/** In the order of the parsed config's chains. */
export function chainsIn(section: Section): ChainPlace[] {
  const declared = listAt(section, ['chains']).map(
    (_, index): ChainPlace => ({
      id: textAt(section, ['chains', index, 'id']).trim(),
      source: 'chains',
      index,
      entries: ['chains', index, 'entries'],
      slots: ['chains', index, 'timeSlots'],
    }),
  );
  return declared.some(({ id }) => id === AUTO) ? declared : [...importedChain(section), ...declared];
}

export function withNewChain(section: Section): Section {
  const taken = chainsIn(section).map(({ id }) => id);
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
  const entries =
    chain.source === 'hermes'
      ? hermesEntries(section, newReading(DSH_RULES))
      : listAt(section, chain.entries);
  const timeSlots = listAt(section, chain.slots);
  const declared = { id: chain.id, entries, ...(timeSlots.length > 0 && { timeSlots }) };
  return withItem(withoutChain(section, chain), ['chains'], declared, 0);
}

/** The `chain` keys of the roles that point at a chain. */
export function referencesTo(section: Section, id: string): Path[] {
  const roles = rolesPath(section);
  return listAt(section, roles)
    .map((_, index) => [...roles, index, 'chain'])
    .filter((path) => id !== '' && [id, `${CHAIN_PROVIDER}/${id}`].includes(textAt(section, path).trim()));
}

/** `references` are found before typing starts, since a half-typed id may be another chain's. */
export function withChainId(section: Section, index: number, id: string, references: Path[]): Section {
  const paths = [['chains', index, 'id'], ...(id.trim() === '' ? [] : references)];
  return paths.reduce((rest, path) => withValue(rest, path, id), section);
}

/** Whether exactly one chain has this id. */
export function hasOwnId(section: Section, id: string): boolean {
  return id !== '' && chainsIn(section).filter((chain) => chain.id === id).length === 1;
}
