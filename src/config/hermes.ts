import { endpointOf } from './hermes-providers.ts';
import { itemsOf, readEntry } from './loose-entries.ts';
import type { ConfigProblem } from './problems.ts';
import type { WrittenConfig } from './schema/config.ts';
import type { Reading } from './schema/schema.ts';
import { isBlank, isMapping, type Mapping } from './schema/structure.ts';
import type { Entry } from './types.ts';

const HERMES_MARKS = ['model', 'fallback_providers', 'fallback_model', 'custom_providers', '_config_version'];

const BACKUP_KEYS = ['fallback_providers', 'fallback_model'] as const;

export function isHermesFile(document: Mapping): boolean {
  return HERMES_MARKS.some((key) => Object.hasOwn(document, key));
}

/** hermes writes a provider's usual URL into `model`, and keeps the key for it in another file. */
const USUAL_URLS: readonly (readonly [provider: string, url: RegExp])[] = [
  ['openrouter', /^https:\/\/openrouter\.ai\/api\/v1\/?$/i],
  ['anthropic', /^https:\/\/api\.anthropic\.com(\/v1)?\/?$/i],
  ['openai', /^https:\/\/api\.openai\.com\/v1\/?$/i],
  ['deepseek', /^https:\/\/api\.deepseek\.com(\/v1)?\/?$/i],
];

/** With a URL of its own and no key, the primary would be sent none, and would fail on every call. */
function withProvidersKey(entry: Entry, { warnings }: Reading): Entry {
  const { baseUrl = '', ...rest } = entry;
  if (entry.keyEnv ?? entry.apiKey) return entry;
  if (USUAL_URLS.some(([provider, url]) => provider === entry.provider && url.test(baseUrl))) return rest;
  if (/^https:/i.test(baseUrl))
    warnings.push({ path: ['model'], message: 'has a base_url but no key, so none is sent; add key_env' });
  return entry;
}

function providerAt(baseUrl: string): string {
  return /^\s*https?:\/\/openrouter\.ai(\/|$)/i.test(baseUrl) ? 'openrouter' : 'custom';
}

function primaryEntry(section: unknown, reading: Reading): Entry[] {
  const settings = isMapping(section) ? section : { default: section };
  const modelKey = isBlank(settings.default) ? 'model' : 'default';
  const model = settings[modelKey];
  if (isBlank(model)) return [];
  const endpoint = { ...endpointOf(settings), context_length: settings.context_length } as Mapping;
  let { provider } = settings;
  // hermes settles `auto` by the logins on its machine, which a file does not show.
  if (isBlank(provider) || (typeof provider === 'string' && provider.trim().toLowerCase() === 'auto')) {
    const baseUrl = endpoint.base_url ?? endpoint.baseUrl;
    if (typeof baseUrl === 'string' && !isBlank(baseUrl)) provider = providerAt(baseUrl);
    else if (typeof model === 'string' && model.includes('/')) {
      const named = readEntry(model, ['model'], reading)[0];
      if (named === undefined) return [];
      reading.warnings.push({
        path: ['model'],
        message: `names no provider, so ${named.provider} is taken from the model's name`,
      });
      return readEntry({ ...endpoint, ...named }, ['model'], reading);
    } else {
      reading.problems.push({
        path: ['model'],
        message: 'names no provider; set model.provider to one other than "auto"',
      });
      return [];
    }
  }
  const faults: ConfigProblem[] = [];
  const entries = readEntry({ ...endpoint, provider, model }, ['model'], { ...reading, problems: faults });
  for (const { path, message } of faults)
    reading.problems.push({ path: path[1] === 'model' ? ['model', modelKey] : path, message });
  return entries;
}

/** hermes writes an unset entry as blanks. */
function isUnset(item: unknown): boolean {
  return isBlank(item) || (isMapping(item) && Object.values(item).every(isBlank));
}

export function hasHermesFallbacks(written: WrittenConfig): boolean {
  return BACKUP_KEYS.flatMap((key) => written[key]).some((item) => !isUnset(item));
}

/** hermes' wizard may keep the key of a `custom` route with the named endpoint that has its URL. */
function withEndpointsKey(entry: Entry, { providers = {} }: WrittenConfig): Entry {
  if (entry.provider !== 'custom' || (entry.keyEnv ?? entry.apiKey)) return entry;
  return { ...Object.values(providers).find(({ baseUrl }) => baseUrl === entry.baseUrl), ...entry };
}

/** The entries of the chain Auto, as a hermes file gives them. */
export function hermesEntries(written: WrittenConfig, reading: Reading): Entry[] {
  const model = isMapping(written.model) ? written.model : {};
  // These lists are often indented under `model`, where they can mean nothing else.
  const backups = BACKUP_KEYS.flatMap((key) => [
    ...itemsOf(written[key], [key]),
    ...itemsOf(model[key], ['model', key]),
  ]).filter(([item]) => !isUnset(item));
  return [
    ...primaryEntry(written.model, reading).map((entry) =>
      withProvidersKey(withEndpointsKey(entry, written), reading),
    ),
    ...backups
      .flatMap(([item, path]) => readEntry(item, path, reading))
      .map((entry) => withEndpointsKey(entry, written)),
  ];
}
