import { normalizeEntries, WILDCARD } from './entries.ts';
import { hasHermesFallbacks, hermesEntries } from './hermes.ts';
import { triggerCodeWarnings, writtenPolicy } from './policy.ts';
import type { Findings, Path } from './problems.ts';
import type { WrittenConfig } from './schema/config.ts';
import { withoutUndefined } from './schema/structure.ts';
import type { WrittenSlot } from './schema/time-slot.ts';
import { CHAIN_PROVIDER, type ChainConfig, type Entry, type TimeSlot } from './types.ts';

export const AUTO = 'Auto';

/** Chains that cannot answer are refused when called, so here they only get a warning. */
function checkedEntries(written: readonly Entry[], path: Path, { warnings }: Findings): Entry[] {
  const entries = normalizeEntries(written);
  if (entries.length === 0) warnings.push({ path, message: 'has no entries, so calls to it fail' });
  else if (entries[0]?.model === WILDCARD)
    warnings.push({ path, message: 'starts with a "*", which has no earlier model to stand for' });
  else if (entries.every((entry) => entry.provider === CHAIN_PROVIDER)) {
    warnings.push({ path, message: 'names only other chains, so calls to it fail' });
  }
  return entries;
}

function slotsOf(
  written: readonly WrittenSlot[],
  own: readonly Entry[],
  at: Path,
  defaultTz: string | undefined,
  findings: Findings,
): TimeSlot[] {
  return written.flatMap(({ exclusive = true, ...slot }, index): TimeSlot | [] => {
    const path = [...at, index];
    if (slot.chain.length === 0) {
      findings.warnings.push({ path, message: 'has no entries, so it is passed over' });
      return [];
    }
    const chain = checkedEntries(
      exclusive ? slot.chain : [...slot.chain, ...own],
      [...path, 'chain'],
      findings,
    );
    if (slot.kind === 'preset') return { ...slot, chain };
    const tz = slot.tz ?? defaultTz;
    if (tz === undefined)
      findings.problems.push({
        path,
        message: 'a custom slot needs a time zone; set tz, as in "tz: Europe/Berlin"',
      });
    if (slot.start === slot.end)
      findings.warnings.push({
        path,
        message: "starts when it ends, so it never holds; a whole day is '00:00' to '24:00'",
      });
    return { ...slot, tz: tz ?? '', chain };
  });
}

/** The chain Auto of another tool's file. A declared Auto wins, since an editor that writes `chains` leaves the old keys in place. */
function importedAuto(
  written: WrittenConfig,
  tz: string | undefined,
  findings: Findings,
): ChainConfig | undefined {
  const { rootChain = [], timeSlots = [], chains = [] } = written;
  const ignore = (key: string, winner: string): void => {
    findings.warnings.push({ path: [key], message: `is ignored, because ${winner} makes the chain ${AUTO}` });
  };
  const hermesKey = written.fallback_providers === undefined ? 'fallback_model' : 'fallback_providers';
  if (chains.some((chain) => chain.id === AUTO)) {
    if (rootChain.length > 0) ignore('rootChain', '"chains"');
    if (hasHermesFallbacks(written)) ignore(hermesKey, '"chains"');
    if (timeSlots.length > 0 && written.rootChain) ignore('timeSlots', '"chains"');
    else if (timeSlots.length > 0)
      findings.problems.push({ path: ['timeSlots'], message: 'belongs to an item of "chains"' });
    return undefined;
  }
  if (rootChain.length > 0 && hasHermesFallbacks(written)) ignore(hermesKey, 'rootChain');
  const entries = rootChain.length > 0 ? rootChain : hermesEntries(written, findings);
  if (entries.length === 0 && timeSlots.length === 0) return undefined;
  if (entries.length === 0 && chains.length > 0)
    findings.problems.push({ path: ['timeSlots'], message: 'belongs to an item of "chains"' });
  return {
    id: AUTO,
    entries: checkedEntries(
      entries,
      [rootChain.length > 0 || entries.length === 0 ? 'rootChain' : hermesKey],
      findings,
    ),
    timeSlots: slotsOf(timeSlots, entries, ['timeSlots'], tz, findings),
  };
}

export function checkUniqueIds(items: readonly { id: string }[], at: Path, { problems }: Findings): void {
  const seen = new Set<string>();
  items.forEach(({ id }, index) => {
    if (seen.has(id))
      problems.push({ path: [...at, index, 'id'], message: `duplicate id ${JSON.stringify(id)}` });
    seen.add(id);
  });
}

export function chainsOf(written: WrittenConfig, tz: string | undefined, findings: Findings): ChainConfig[] {
  const declared = (written.chains ?? []).map((chain, index): ChainConfig => {
    const { id, label, entries = [], timeSlots = [] } = chain;
    const at = ['chains', index];
    const policy = writtenPolicy(chain, written);
    findings.warnings.push(...triggerCodeWarnings(policy.triggerCodes, at).slice(0, 20));
    return withoutUndefined({
      id,
      label,
      entries: checkedEntries(entries, [...at, 'entries'], findings),
      timeSlots: slotsOf(timeSlots, entries, [...at, 'timeSlots'], tz, findings),
      policy: Object.keys(policy).length > 0 ? policy : undefined,
    });
  });
  checkUniqueIds(declared, ['chains'], findings);
  const auto = importedAuto(written, tz, findings);
  return auto ? [auto, ...declared] : declared;
}
