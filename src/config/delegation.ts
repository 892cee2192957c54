import { unknownChain } from './chain-references.ts';
import { normalizeEntries } from './entries.ts';
import { itemsOf, readEntry } from './loose-entries.ts';
import { type ConfigProblem, listProblems, type Path } from './problems.ts';
import { pinSchema, type WrittenDelegation } from './schema/delegation.ts';
import type { Reading } from './schema/schema.ts';
import { isBlank } from './schema/structure.ts';
import { CHAIN_PROVIDER, type ChainConfig, type Delegation, type Pin } from './types.ts';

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

function pinnedChainOf(
  { provider, model }: Pin,
  chains: readonly ChainConfig[],
  { warnings }: Reading,
): Pick<Delegation, 'pinnedChain'> {
  if (provider !== CHAIN_PROVIDER) return {};
  const pinnedChain = chains.find(({ id }) => id === model);
  if (pinnedChain) return { pinnedChain };
  const ids = chains.map(({ id }) => id);
  const message = model === undefined ? 'is missing' : unknownChain(model, ids);
  warnings.push({ path: ['delegation', 'model'], message, tolerated: 'dispatches fail' });
  return {};
}

/** Undefined when the section neither pins children nor says what they fall back to. */
export function delegationOf(
  written: WrittenDelegation | undefined,
  chains: readonly ChainConfig[],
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
  if (pin) return { pin, ...pinnedChainOf(pin, chains, reading), fallbackProviders };
  return fallbackProviders === 'absent' ? undefined : { fallbackProviders };
}

/** Undefined when the input names no provider, model or base URL. */
export function parsePin(input: unknown): Pin | undefined {
  return isBlank(input) ? undefined : namedPin(pinSchema.parse(input, ['pin']));
}
