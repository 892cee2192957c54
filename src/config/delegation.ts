import { normalizeEntries } from './entries.ts';
import { type ConfigProblem, type Findings, listProblems, type Path } from './problems.ts';
import { parseWith, problemsOf } from './schema/check.ts';
import { pinSchema, type WrittenDelegation } from './schema/delegation.ts';
import { hermesEntrySchema } from './schema/entry.ts';
import { isBlank } from './schema/structure.ts';
import type { Delegation, Entry, Pin } from './types.ts';

/** The items of a list with their paths. Anything else counts as a list of one. */
export function itemsOf(value: unknown, at: Path): [item: unknown, path: Path][] {
  return Array.isArray(value) ? Array.from(value, (item, index) => [item, [...at, index]]) : [[value, at]];
}

/** Gives the entry, or the members of a pool. Otherwise gives an empty list, and adds the reasons to `faults`. */
export function readEntry(item: unknown, at: Path, faults: ConfigProblem[]): Entry[] {
  const result = hermesEntrySchema.safeParse(item);
  if (result.success) return result.data;
  for (const problem of problemsOf(result.error.issues, at)) faults.push(problem);
  return [];
}

function namedPin(pin: Pin): Pin | undefined {
  return (pin.provider ?? pin.model ?? pin.baseUrl) === undefined ? undefined : pin;
}

function childFallbacks(
  value: unknown,
  path: Path,
  pinned: boolean,
  { warnings }: Findings,
): Delegation['fallbackProviders'] {
  if (value === undefined) return 'absent';
  const items = itemsOf(value, path);
  const faults: ConfigProblem[] = [];
  const usable = normalizeEntries(items.flatMap(([item, at]) => readEntry(item, at, faults)));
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
  findings: Findings,
): Delegation | undefined {
  if (written === undefined) return undefined;
  const { fallback_providers, fallbackProviders: camelCased, ...route } = written;
  const pin = namedPin(route);
  const key = fallback_providers === undefined ? 'fallbackProviders' : 'fallback_providers';
  if (fallback_providers !== undefined && camelCased !== undefined) {
    findings.warnings.push({
      path: ['delegation', 'fallbackProviders'],
      message: 'is ignored beside fallback_providers',
    });
  }
  const fallbackProviders = childFallbacks(written[key], ['delegation', key], pin !== undefined, findings);
  if (pin) return { pin, fallbackProviders };
  return fallbackProviders === 'absent' ? undefined : { fallbackProviders };
}

/** Undefined when the input names no provider, model or base URL. */
export function parsePin(input: unknown): Pin | undefined {
  return isBlank(input) ? undefined : namedPin(parseWith(pinSchema, input, ['pin']));
}
