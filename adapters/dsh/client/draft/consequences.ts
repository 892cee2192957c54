import { dequal } from 'dequal';
import { AUTO } from '../../../../src/config/chains.ts';
import { routeName } from '../../../../src/config/entries.ts';
import { CHAIN_PROVIDER } from '../../../../src/config/types.ts';
import { type Anchor, SECTION } from '../../card/file-notes.ts';
import type { StoredSettings } from '../host-types.ts';
import { chainsIn } from './chains.ts';
import { nextDefaultModel } from './default-model.ts';
import { type Finding, fault, note } from './finding.ts';
import { writesFor } from './layers.ts';
import { fallbackOf, ownListsIn } from './roles.ts';
import { type Section, valueAt } from './tree.ts';

interface Versions {
  stored: Section;
  draft: Section;
  written: Section;
}

const hasChain = (section: Section, id: string): boolean =>
  chainsIn(section).some((chain) => chain.id === id);

function forRoles({ stored, written }: Versions): Finding[] {
  if (!hasChain(stored, AUTO) || hasChain(written, AUTO)) return [];
  return ownListsIn(written).flatMap((list) =>
    fallbackOf(written, list) === AUTO ? note(list, 'note.autoGone') : [],
  );
}

function forDefaultModel({ stored, draft, written }: Versions, { defaultModel }: StoredSettings): Finding[] {
  const next = nextDefaultModel(stored, draft, defaultModel);
  if (next) return [note([], 'note.defaultModel', { value: routeName(next) })];
  const isGone = defaultModel?.provider === CHAIN_PROVIDER && !hasChain(written, defaultModel.model);
  const isBeingTyped = chainsIn(draft).some(({ id }) => id === '');
  return isGone && !isBeingTyped ? [note([], 'note.defaultGone', { value: defaultModel.model })] : [];
}

function countOf(wanted: unknown, within: unknown): number {
  if (dequal(wanted, within)) return 1;
  if (typeof within !== 'object' || within === null) return 0;
  return Object.values(within).reduce((count: number, inner) => count + countOf(wanted, inner), 0);
}

/** Counts copies, since an item that has only moved is still shared. */
function isUnlinked({ paths }: Anchor, { stored, written }: Versions): boolean {
  const ours = paths.filter(([section]) => section === SECTION).map((path) => path.slice(1));
  const [first] = ours;
  if (!first) return false;
  const [old, now] = [valueAt(stored, first), valueAt(written, first)];
  const isChangedAlike =
    ours.length === paths.length && ours.every((at) => dequal(valueAt(written, at), now));
  return !isChangedAlike && countOf(old, written) < countOf(old, stored);
}

function forFile(versions: Versions, { file }: StoredSettings): Finding[] {
  if (file) {
    const unlinked = file.anchors.filter((anchor) => isUnlinked(anchor, versions));
    return unlinked.map(({ name }) => note([], 'note.anchor', { value: name }));
  }
  return writesFor(versions.stored, versions.written, undefined)
    .filter(({ path }) => valueAt(versions.stored, path) instanceof Object)
    .map(({ path }) => note(path, 'note.rewritten'));
}

/** A key is never sent to the browser, so the schema cannot find it here. Under `providers` it does no harm. */
const forHiddenKeys = ({ file }: StoredSettings): Finding[] =>
  (file?.refusal ? file.hiddenKeys : [])
    .filter(([key]) => key !== 'providers')
    .map((path) => fault(path.slice(0, -1), 'problem.hiddenKey', { value: String(path.at(-1)) }));

/** What a save would do beyond the controls that the user has touched. */
export const consequencesOf = (versions: Versions, settings: StoredSettings): Finding[] => [
  ...forHiddenKeys(settings),
  ...forRoles(versions),
  ...forDefaultModel(versions, settings),
  ...forFile(versions, settings),
];
