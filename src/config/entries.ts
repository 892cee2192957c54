import type { Entry } from './types.ts';

export const WILDCARD = '*';

export function routeName(entry: Pick<Entry, 'provider' | 'model'>): string {
  return `${entry.provider}/${entry.model}`;
}

/** A route as it is shown to people. Ids and stamps use `routeName`. */
export function routeLabel(entry: Pick<Entry, 'provider' | 'model' | 'id'>): string {
  return entry.id === undefined ? routeName(entry) : `${routeName(entry)}#${entry.id}`;
}

/** A base URL in the form in which two of them are compared. */
function comparableUrl(baseUrl: string): string {
  let end = baseUrl.length;
  while (baseUrl[end - 1] === '/') end--;
  return baseUrl.slice(0, end).toLowerCase();
}

function trimmed(entry: Entry): Entry {
  let result = entry;
  for (const key of ['provider', 'model', 'baseUrl', 'keyEnv', 'apiKey'] as const) {
    const text = entry[key]?.trim();
    if (text !== entry[key]) result = { ...result, [key]: text };
  }
  return result;
}

function filledIn(wildcard: Entry, model: string): Entry {
  return { ...wildcard, model, fromWildcard: true };
}

/** Trims entries and drops repeats of a route. The first one wins. */
export function normalizeEntries(entries: readonly Entry[]): Entry[] {
  const instances = new Map<object | undefined, number>();
  const seen = new Set<string>();
  const result: Entry[] = [];
  let lastModel = '';
  let lastKeptModel = '';
  for (const written of entries.map(trimmed)) {
    if (written.model !== WILDCARD) lastModel = written.model;
    // If the entry before a wildcard was dropped as a repeat, the wildcard must still stand for that model.
    const entry =
      written.model === WILDCARD && lastModel !== lastKeptModel ? filledIn(written, lastModel) : written;
    if (!instances.has(entry.instance)) instances.set(entry.instance, instances.size);
    const identity = JSON.stringify([
      entry.provider.toLowerCase(),
      lastModel.toLowerCase(),
      entry.model === WILDCARD,
      comparableUrl(entry.baseUrl ?? ''),
      entry.keyEnv ?? '',
      entry.apiKey ?? '',
      entry.id ?? '',
      instances.get(entry.instance),
    ]);
    if (seen.has(identity)) continue;
    seen.add(identity);
    result.push(entry);
    lastKeptModel = lastModel;
  }
  return result;
}

/** Gives each `*` the nearest earlier exact entry's model. One with no such entry stays `*`. */
export function resolveWildcards(entries: readonly Entry[]): Entry[] {
  let lastModel: string | undefined;
  return normalizeEntries(
    entries.map(trimmed).map((entry) => {
      if (entry.model !== WILDCARD) lastModel = entry.model;
      else if (lastModel !== undefined) return filledIn(entry, lastModel);
      return entry;
    }),
  );
}
