import { hasHermesFallbacks, hermesEntries } from '../../../../src/config/hermes.ts';
import { newReading } from '../../../../src/config/schema/schema.ts';
import { isBlank, isMapping } from '../../../../src/config/schema/structure.ts';
import { DSH_RULES } from '../../rules.ts';
import { listAt, type Section } from './tree.ts';

const BACKUP_KEYS = ['fallback_providers', 'fallback_model'];
export const HERMES_KEYS = ['model', ...BACKUP_KEYS];

function primaryOf({ model: written }: Section): unknown[] {
  if (!isMapping(written)) return isBlank(written) ? [] : [written];
  const { default: name, fallback_providers: _backups, fallback_model: _more, ...keys } = written;
  const model = isBlank(name) ? keys.model : name;
  if (isBlank(model)) return [];
  const [route] = hermesEntries({ model: { ...keys, model } }, newReading(DSH_RULES));
  if (!route) return [{ ...keys, model }];
  // A provider's usual URL counts as none under `model`, but would count in an entry.
  const kept = Object.entries(keys).filter(([key]) => route.baseUrl ?? !/^base_?url$/i.test(key));
  const entry = { provider: route.provider, model: typeof model === 'number' ? model : route.model };
  return [{ ...entry, ...Object.fromEntries(kept), ...entry }];
}

/** The entries of a hermes chain as they are written, so that keys which only hermes reads survive. */
export function writtenHermesEntries(section: Section): unknown[] {
  const backups = BACKUP_KEYS.flatMap((key) => [
    ...listAt(section, [key]),
    ...listAt(section, ['model', key]),
  ]);
  return [...primaryOf(section), ...backups.filter((item) => hasHermesFallbacks({ fallback_model: item }))];
}
