import { isBlank } from '../../../../src/config/schema/structure.ts';
import { listAt, type Path, type Section, valueAt, withValue } from './tree.ts';

/** `fallback_providers` means something different when it is absent, `[]` or a list. */
export type ChildFallbacks = 'absent' | 'none' | 'list';

const USUAL = ['delegation', 'fallback_providers'];
const SPELLINGS = [USUAL, ['delegation', 'fallbackProviders']];

/** The spelling that the user chose. */
export function childFallbacksPath(section: Section): Path {
  return SPELLINGS.find((path) => !isBlank(valueAt(section, path))) ?? USUAL;
}

export function childFallbacksIn(section: Section): ChildFallbacks {
  const path = childFallbacksPath(section);
  if (isBlank(valueAt(section, path))) return 'absent';
  return listAt(section, path).length === 0 ? 'none' : 'list';
}

export function withChildFallbacks(section: Section, entries: readonly unknown[] | undefined): Section {
  if (entries) return withValue(section, childFallbacksPath(section), entries);
  return SPELLINGS.reduce((rest, path) => withValue(rest, path, undefined), section);
}
