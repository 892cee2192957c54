import { normalizeEntries, WILDCARD } from './entries.ts';
import { hasHermesFallbacks, hermesEntries } from './hermes.ts';
import { MAX_COPIED_ENTRIES } from './lists.ts';
import { triggerCodeWarnings, writtenPolicy } from './policy.ts';
import type { Path } from './problems.ts';
import type { WrittenConfig } from './schema/config.ts';
import { type Reading, tolerate } from './schema/schema.ts';
import { withoutUndefined } from './schema/structure.ts';
import { PASSED_OVER, type WrittenSlot } from './schema/time-slot.ts';
import { CHAIN_PROVIDER, type ChainConfig, type Entry, type TimeSlot } from './types.ts';

export const AUTO = 'Auto';

/** Why no call to these entries can succeed, if none can. */
export function entriesFault(entries: readonly Entry[]): string | undefined {
  if (entries.length === 0) return 'has no entries, so calls to it fail';
  const namesOnlyChains = entries.every((entry) => entry.provider === CHAIN_PROVIDER);
  return namesOnlyChains ? 'names only other chains, so calls to it fail' : undefined;
}

/** Chains that cannot answer are refused when called, so here they only get a warning. */
function checkedEntries(written: readonly Entry[], path: Path, { warnings }: Reading): Entry[] {
  const entries = normalizeEntries(written);
  const message =
    entries[0]?.model === WILDCARD
      ? 'starts with a "*", which has no earlier model to stand for'
      : entriesFault(entries);
  if (message) warnings.push({ path, message });
  return entries;
}

/** Each slot's `chain` becomes all that is in force during it. */
function slotsOf(
  written: readonly (WrittenSlot | undefined)[],
  own: readonly Entry[],
  at: Path,
  defaultTz: string | undefined,
  reading: Reading,
): TimeSlot[] {
  const isExclusive = (slot: WrittenSlot): boolean => slot.exclusive ?? !reading.host.slotsPrepend;
  if (written.filter((slot) => slot && !isExclusive(slot)).length * own.length > MAX_COPIED_ENTRIES) {
    reading.problems.push({
      path: at,
      message: `the slots and entries multiply to over ${MAX_COPIED_ENTRIES}`,
    });
    return [];
  }
  return written.flatMap((item, index): TimeSlot | [] => {
    if (!item) return [];
    const { exclusive: _resolved, ...slot } = item;
    const path = [...at, index];
    const warn = (message: string): [] => {
      reading.warnings.push({ path, message });
      return [];
    };
    if (slot.chain.length === 0) return warn('has no entries, so it is passed over');
    const chain = checkedEntries(
      isExclusive(item) ? slot.chain : [...slot.chain, ...own],
      [...path, 'chain'],
      reading,
    );
    if (slot.kind === 'preset') return { ...slot, chain };
    if (slot.start === slot.end)
      warn("starts when it ends, so it never holds; a whole day is '00:00' to '24:00'");
    const tz = slot.tz ?? defaultTz;
    if (tz !== undefined) return { ...slot, tz, chain };
    tolerate(
      reading,
      { path, message: 'a custom slot needs a time zone; set tz, as in "tz: Europe/Berlin"' },
      PASSED_OVER,
    );
    return [];
  });
}

/** The chain Auto of another tool's file. A declared Auto wins, since an editor that writes `chains` leaves the old keys in place. */
function importedAuto(
  written: WrittenConfig,
  tz: string | undefined,
  reading: Reading,
): ChainConfig | undefined {
  const { rootChain = [], timeSlots = [], chains = [] } = written;
  const ignore = (key: string, winner: string): void => {
    reading.warnings.push({ path: [key], message: `is ignored, because ${winner} makes the chain ${AUTO}` });
  };
  const refuseSlots = (): undefined =>
    void tolerate(reading, { path: ['timeSlots'], message: 'belongs to an item of "chains"' }, 'ignored');
  const hermesKey = written.fallback_providers === undefined ? 'fallback_model' : 'fallback_providers';
  if (chains.some((chain) => chain.id === AUTO)) {
    if (rootChain.length > 0) ignore('rootChain', '"chains"');
    if (hasHermesFallbacks(written)) ignore(hermesKey, '"chains"');
    if (timeSlots.length > 0 && written.rootChain) ignore('timeSlots', '"chains"');
    else if (timeSlots.length > 0) refuseSlots();
    return undefined;
  }
  if (rootChain.length > 0 && hasHermesFallbacks(written)) ignore(hermesKey, 'rootChain');
  const entries = rootChain.length > 0 ? rootChain : hermesEntries(written, reading);
  if (entries.length === 0 && timeSlots.length === 0) return undefined;
  if (entries.length === 0 && chains.length > 0) return refuseSlots();
  const key = rootChain.length > 0 || entries.length === 0 ? 'rootChain' : hermesKey;
  return {
    id: AUTO,
    entries: checkedEntries(entries, [key], reading),
    timeSlots: slotsOf(timeSlots, entries, ['timeSlots'], tz, reading),
  };
}

/** Keeps the first item with each id. */
export function withUniqueIds<T extends { id: string }>(
  items: readonly T[],
  at: Path,
  reading: Reading,
): T[] {
  const seen = new Set<string>();
  return items.filter(({ id }, index) => {
    if (!seen.has(id)) return seen.add(id);
    tolerate(
      reading,
      { path: [...at, index, 'id'], message: `duplicate id ${JSON.stringify(id)}` },
      'the first is kept',
    );
    return false;
  });
}

export function chainsOf(written: WrittenConfig, tz: string | undefined, reading: Reading): ChainConfig[] {
  const all = (written.chains ?? []).map((chain, index): ChainConfig => {
    const { id, label, entries = [], timeSlots = [] } = chain;
    const at = ['chains', index];
    const policy = writtenPolicy(chain, written);
    for (const warning of triggerCodeWarnings(policy.triggerCodes, at)) reading.warnings.push(warning);
    return withoutUndefined({
      id,
      label,
      entries: checkedEntries(entries, [...at, 'entries'], reading),
      timeSlots: slotsOf(timeSlots, entries, [...at, 'timeSlots'], tz, reading),
      policy: Object.keys(policy).length > 0 ? policy : undefined,
    });
  });
  const declared = withUniqueIds(all, ['chains'], reading);
  const auto = importedAuto(written, tz, reading);
  return auto ? [auto, ...declared] : declared;
}
