import { WILDCARD } from '../entries.ts';
import type { HostRules } from '../host-rules.ts';
import { NESTED_POOL, poolFault, poolOf, STRAY_WEIGHT } from '../pools.ts';
import type { Entry } from '../types.ts';
import { endpointShape, isHermesKey, withEndpoint } from './endpoint.ts';
import { routeSettingsShape } from './route-settings.ts';
import { converted, either, noted, type Refuse, refuser, Schema, skippable } from './schema.ts';
import { isMapping, listOf, optional, section, type UnknownKeys } from './structure.ts';
import { name } from './values.ts';

const ENTRY_FORM = 'must be "provider/model" or a mapping with provider and model';

export const providerName = converted(name, (value, refuse) =>
  /[/*]/.test(value) ? refuse('must be a provider name, without "/" or "*"') : value,
);

function modelOf(written: string, refuse: Refuse, host: HostRules): Pick<Entry, 'model' | 'options'> {
  const split = host.splitModel?.(written) ?? { model: written };
  return split.model !== WILDCARD && split.model.includes(WILDCARD)
    ? refuse('"*" can only stand for a whole model name')
    : split;
}

const selector = converted(name, (written, refuse, host): Entry => {
  const slash = written.indexOf('/');
  const provider = written.slice(0, Math.max(slash, 0)).trim();
  const model = written.slice(slash + 1).trim();
  if (!provider || !model || provider.includes(WILDCARD))
    return refuse('must be "provider/model", such as openai/gpt-5-mini');
  if (model.startsWith('/')) return refuse('must be "provider/model"; a URL goes in baseUrl');
  if (/[\s,;]/.test(provider + model)) {
    return refuse(
      'holds a space, comma or semicolon; give each entry a list item of its own, or write { provider, model }',
    );
  }
  return { provider, ...modelOf(model, refuse, host) };
});

/** hermes passes over a length that is no number, such as 256K. */
const { schema: contextWindow } = routeSettingsShape.contextWindow;
const contextLength = new Schema(contextWindow.json, (value, path, reading) =>
  skippable(contextWindow, 'ignored').read(value, path, { ...reading, host: { lenient: true } }),
);

export const isPool = (value: unknown): boolean => isMapping(value) && Object.hasOwn(value, 'pool');

/** Undefined for a route that was skipped. */
function routeWith(unknownKeys: UnknownKeys, short: Schema<Entry | undefined>): Schema<Entry | undefined> {
  const shape = {
    provider: providerName,
    model: converted(name, modelOf),
    ...endpointShape,
    ...routeSettingsShape,
    context_length: optional(contextLength, 'Another spelling of contextWindow.'),
  };
  const long = converted(section(shape, unknownKeys), ({ context_length, ...written }, refuse): Entry => {
    const { model, options } = written.model;
    const entry = {
      ...(context_length && { contextWindow: context_length }),
      ...withEndpoint(written, refuse),
      model,
    };
    return options ? { ...entry, options: { ...options, ...entry.options } } : entry;
  });
  const route = either(isMapping, long, short);
  return new Schema(route.json, (value, path, reading) => {
    if (isPool(value)) return refuser(path, reading)(NESTED_POOL);
    const hasForm = isMapping(value) || typeof value === 'string';
    return hasForm ? route.read(value, path, reading) : refuser(path, reading)(ENTRY_FORM);
  });
}

/** One item of a list: a route, or the members of a pool. */
function itemWith(route: Schema<Entry | undefined>): Schema<Entry[]> {
  const members = optional(listOf(route), 'Routes that share the load.');
  const pool = converted(section({ pool: members }), (written, refuse) => {
    const routes = written.pool?.filter((member) => member !== undefined) ?? [];
    const fault = poolFault(routes);
    return fault ? refuse(fault, 'pool') : poolOf(routes);
  });
  const lone = converted(route, (entry, refuse) => {
    if (entry?.weight !== undefined) return refuse(STRAY_WEIGHT, 'weight');
    return entry ? [entry] : [];
  });
  return either(isPool, noted(pool, { required: ['pool'] }), lone);
}

const route = noted(routeWith({ isForeign: isHermesKey }, skippable(selector, 'entry skipped')), {
  definition: 'route',
  description: '"provider/model", "provider/*" for the model before it on another provider, or a mapping.',
});

const entry = noted(itemWith(route), { definition: 'entry', description: 'A route, or a pool of routes.' });

export const entriesSchema: Schema<Entry[]> = noted(
  converted(listOf(entry), (items) => items.flat()),
  { definition: 'entries' },
);

/** An item of one of hermes' own lists, where any key may turn up. */
export const hermesEntrySchema = itemWith(routeWith({ isForeign: () => true }, selector));
