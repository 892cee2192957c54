import * as z from 'zod/mini';
import { WILDCARD } from '../entries.ts';
import { NESTED_POOL, poolFault, poolOf, STRAY_WEIGHT } from '../pools.ts';
import type { Entry } from '../types.ts';
import { endpointShape, isHermesKey, withEndpoint } from './endpoint.ts';
import { timeLimitShape } from './policy.ts';
import { requestOptions } from './request-options.ts';
import {
  converted,
  type ForeignKeys,
  isMapping,
  listOf,
  noted,
  optional,
  type Refuse,
  section,
  tidied,
} from './structure.ts';
import { flag, name, positiveNumber, wholeNumber } from './values.ts';

const ENTRY_FORM = 'must be "provider/model" or a mapping with provider and model';

export const providerName = converted(name, (value, refuse) =>
  /[/*]/.test(value) ? refuse('must be a provider name, without "/" or "*"') : value,
);

function checkModel(model: string, refuse: Refuse): string {
  return model !== WILDCARD && model.includes(WILDCARD)
    ? refuse('"*" can only stand for a whole model name')
    : model;
}

function parseSelector(selector: string, refuse: Refuse): Entry {
  const slash = selector.indexOf('/');
  const provider = selector.slice(0, Math.max(slash, 0)).trim();
  const model = selector.slice(slash + 1).trim();
  if (!provider || !model || provider.includes(WILDCARD))
    return refuse('must be "provider/model", such as openai/gpt-5-mini');
  if (model.startsWith('/')) return refuse('must be "provider/model"; a URL goes in baseUrl');
  if (/[\s,;]/.test(provider + model)) {
    return refuse(
      'holds a space, comma or semicolon; give each entry a list item of its own, or write { provider, model }',
    );
  }
  return { provider, model: checkModel(model, refuse) };
}

const routeSettingsShape = {
  id: optional(name, 'Tells two routes with the same provider and model apart.'),
  contextWindow: optional(wholeNumber(1), "The model's context window, in tokens."),
  maxOutputTokens: optional(wholeNumber(1), 'The most output tokens to ask this route for.'),
  ...timeLimitShape,
  weight: optional(positiveNumber, "A pool member's share of the load. 1 by default."),
  vectorSpace: optional(name, 'Embedding models with the same vector space may stand in for each other.'),
  requireFinish: optional(flag, 'False accepts a stream that ends without a finish marker.'),
  options: optional(requestOptions, "Request options for this route alone, in the host's own spelling."),
};

export const routeSettingsSchema = section(routeSettingsShape);

const isPool = (value: unknown): boolean => isMapping(value) && Object.hasOwn(value, 'pool');

function routeWith(isForeign: ForeignKeys): z.ZodMiniType<Entry> {
  const shape = {
    provider: providerName,
    model: converted(name, checkModel),
    ...endpointShape,
    ...routeSettingsShape,
  };
  return z.union(
    [converted(name, parseSelector), converted(section(shape, isForeign), withEndpoint)],
    ENTRY_FORM,
  );
}

/** One item of a list: a route, or the members of a pool. */
function itemWith(route: z.ZodMiniType<Entry>): z.ZodMiniType<Entry[]> {
  const member = z.pipe(
    z.transform((value, payload) => {
      if (isPool(value)) payload.issues.push({ code: 'custom', message: NESTED_POOL, input: undefined });
      return value;
    }),
    route,
  );
  const members = optional(listOf(member), 'Routes that share the load.');
  const pool = converted(section({ pool: members }), ({ pool = [] }, refuse) => {
    const fault = poolFault(pool);
    return fault ? refuse(fault, 'pool') : poolOf(pool);
  });
  const lone = converted(route, (entry, refuse) =>
    entry.weight === undefined ? [entry] : refuse(STRAY_WEIGHT, 'weight'),
  );
  // Each branch sees only its own kind of item, so that its faults are the ones reported.
  return z.union([
    tidied((value) => (isPool(value) ? value : null), pool),
    tidied((value) => (isPool(value) ? null : value), lone),
  ]);
}

const route = noted(routeWith(isHermesKey), {
  id: 'route',
  description: '"provider/model", "provider/*" for the model before it on another provider, or a mapping.',
});

const entry = noted(itemWith(route), { id: 'entry', description: 'A route, or a pool of routes.' });

export const entriesSchema: z.ZodMiniType<Entry[]> = noted(
  converted(listOf(entry), (items) => items.flat()),
  { id: 'entries' },
);

/** An item of one of hermes' own lists, where any key may turn up. */
export const hermesEntrySchema = itemWith(routeWith(() => true));
