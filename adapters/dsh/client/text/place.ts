import { POLICY_KEYS } from '../../../../src/config/policy.ts';
import { isPool } from '../../../../src/config/schema/entry.ts';
import { nameOf } from '../draft/entries.ts';
import { presetOf } from '../draft/slots.ts';
import { type Path, type Section, textAt, valueAt } from '../draft/tree.ts';
import { en, type TextKey, type Translate } from './en.ts';

const LABELS = new Map<string, TextKey>([
  ...POLICY_KEYS.flatMap((key) => (key in en ? [[key, key as TextKey] as const] : [])),
  ...(['chains', 'roles', 'delegation', 'start', 'end', 'days', 'persona', 'tz', 'weight'] as const).map(
    (key) => [key, key] as const,
  ),
  ['id', 'id'],
  ['fallback', 'roleFallback'],
  ['label', 'chainLabel'],
  ['entries', 'models'],
  ['rootChain', 'models'],
  ['pool', 'models'],
  ['timeSlots', 'slots'],
  ['provider', 'pinProvider'],
  ['model', 'pinModel'],
  ['fallback_providers', 'childFallbacks.list'],
  ['fallbackProviders', 'childFallbacks.list'],
]);

export const entryTitle = (entry: unknown, t: Translate): string =>
  isPool(entry) ? t('pool') : nameOf(entry);
export const slotTitle = (slot: unknown, t: Translate): string =>
  textAt(slot, ['name']) || t(presetOf(slot) ?? 'custom');

function itemTitle(list: unknown, item: unknown, t: Translate): string {
  const id = textAt(item, ['id']) || t('unnamed');
  if (list === 'chains') return t('chainNamed', { id });
  if (list === 'roles' || list === 'list') return t('roleNamed', { id });
  return list === 'timeSlots' ? slotTitle(item, t) : entryTitle(item, t);
}

/** A path in the card's own words, such as "Chain Auto › Custom window › From". */
export function placeOf(draft: Section, path: Path, t: Translate): string {
  const steps = path.flatMap((step, at) => {
    const value = valueAt(draft, path.slice(0, at + 1));
    if (typeof step === 'number') return itemTitle(path[at - 1], value, t);
    if (typeof path[at + 1] === 'number' || path[at + 1] === 'list') return [];
    if (step === 'chain') return t(typeof value === 'string' ? 'roleChain' : 'models');
    const label = step === 'list' ? 'roles' : LABELS.get(step);
    return label ? t(label) : step;
  });
  return steps.join(' › ');
}
