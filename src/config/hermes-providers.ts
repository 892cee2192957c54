import { providerSchema } from './schema/config.ts';
import { endpointShape } from './schema/endpoint.ts';
import { isBlank, isMapping, type Mapping } from './schema/structure.ts';

export function endpointOf(mapping: Mapping): Mapping {
  return Object.fromEntries(Object.keys(endpointShape).map((key) => [key, mapping[key]]));
}

/** hermes finds a named endpoint in any letter case, with hyphens for spaces, and behind `custom:`. */
function spellingsOf(name: string): string[] {
  const slug = name.trim().toLowerCase().replaceAll(' ', '-');
  return [name.trim(), slug, `custom:${name.trim()}`, `custom:${slug}`];
}

function providersNamedIn({ model, fallback_providers, fallback_model, delegation }: Mapping): Set<unknown> {
  const nested = [model, delegation].filter(isMapping).map((section) => section.fallback_providers);
  const routes = [model, delegation, fallback_providers, fallback_model, ...nested].flat();
  return new Set(
    routes.map((route) => (typeof route === 'string' ? route.split('/')[0] : (route as Mapping)?.provider)),
  );
}

/**
 * The endpoints of a hermes file, under their own names and under each spelling that its routes use.
 * hermes' `providers` also holds plain settings for its built-in providers, and wins over `custom_providers`.
 */
export function hermesProviders(document: Mapping): Mapping {
  const listed = [document.custom_providers].flat().filter(isMapping);
  const named = [
    ...listed
      .flatMap((item) => (typeof item.name === 'string' ? [[item.name, item] as const] : []))
      .reverse(),
    ...Object.entries(isMapping(document.providers) ? document.providers : {}),
  ];
  const used = providersNamedIn(document);
  const endpoints = named.flatMap(([name, settings]) => {
    if (!isMapping(settings)) return [];
    // hermes never writes `baseUrl`, so this item is ours, and so are its faults.
    if ('baseUrl' in settings) return [[name, settings]];
    const base_url = [settings.base_url, settings.api, settings.url].find((url) => !isBlank(url));
    const endpoint = { ...endpointOf(settings), base_url };
    if (!providerSchema.safeParse(endpoint).success) return [];
    return [name, ...spellingsOf(name).filter((spelling) => used.has(spelling))].map((key) => [
      key,
      endpoint,
    ]);
  });
  return Object.fromEntries(endpoints);
}
