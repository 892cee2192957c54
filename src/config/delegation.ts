import { normalizeEntries } from './entries.ts';
import { type ConfigProblem, listProblems, type Path } from './problems.ts';
import { pinSchema, type WrittenDelegation } from './schema/delegation.ts';
import { hermesEntrySchema } from './schema/entry.ts';
import type { Reading } from './schema/schema.ts';
import { isBlank } from './schema/structure.ts';
import type { Delegation, Entry, Pin } from './types.ts';

/** The items of a list with their paths. Anything else counts as a list of one. */
export function itemsOf(value: unknown, at: Path): [item: unknown, path: Path][] {
  return Array.isArray(value) ? Array.from(value, (item, index) => [item, [...at, index]]) : [[value, at]];
}

/** The entry, or the members of a pool. A faulty one gives an empty list. */
export function readEntry(item: unknown, at: Path, reading: Reading): Entry[] {
  const before = reading.problems.length;
  const entries = hermesEntrySchema.read(item, at, reading);
  return reading.problems.length > before ? [] : entries;
}

function namedPin(pin: Pin): Pin | undefined {
  return (pin.provider ?? pin.model ?? pin.baseUrl) === undefined ? undefined : pin;
}

function childFallbacks(
  value: unknown,
  path: Path,
  pinned: boolean,
  reading: Reading,
): Delegation['fallbackProviders'] {
  if (value === undefined) return 'absent';
  const { warnings } = reading;
  const items = itemsOf(value, path);
  const faults: ConfigProblem[] = [];
  const apart = { ...reading, problems: faults };
  const usable = normalizeEntries(items.flatMap(([item, at]) => readEntry(item, at, apart)));
  if (usable.length > 0 || items.length === 0) {
    for (const fault of faults) warnings.push({ ...fault, message: `${fault.message} (entry skipped)` });
    return usable;
  }
  const outcome = pinned
    ? 'children have no fallback'
    : "pinned children have no fallback and others keep their parent's chain";
  warnings.push({
    path,
    message: `has no usable entry, so ${outcome} (${listProblems(faults.slice(0, 1))[0]})`,
  });
  return 'malformed';
}

/** Undefined when the section neither pins children nor says what they fall back to. */
export function delegationOf(
  written: WrittenDelegation | undefined,
  reading: Reading,
): Delegation | undefined {
  if (written === undefined) return undefined;
  const { fallback_providers, fallbackProviders: camelCased, ...route } = written;
  const pin = namedPin(route);
  const key = fallback_providers === undefined ? 'fallbackProviders' : 'fallback_providers';
  if (fallback_providers !== undefined && camelCased !== undefined) {
    reading.warnings.push({
      path: ['delegation', 'fallbackProviders'],
      message: 'is ignored beside fallback_providers',
    });
  }
  const fallbackProviders = childFallbacks(written[key], ['delegation', key], pin !== undefined, reading);
  if (pin) return { pin, fallbackProviders };
  return fallbackProviders === 'absent' ? undefined : { fallbackProviders };
}

/** Undefined when the input names no provider, model or base URL. */
export function parsePin(input: unknown): Pin | undefined {
  return isBlank(input) ? undefined : namedPin(pinSchema.parse(input, ['pin']));
}
