import { WILDCARD } from '../entries.ts';
import type { HostRules } from '../host-rules.ts';
import type { Pin } from '../types.ts';
import { endpointShape, isHermesKey, withEndpoint } from './endpoint.ts';
import { providerName } from './entry.ts';
import { converted, noted, type Output } from './schema.ts';
import { optional, section } from './structure.ts';
import { anything, name } from './values.ts';

/** Entries that are read one by one, outside the schema. */
export const looseEntries = noted(anything, { $ref: '#/$defs/entries' });

const exactModel = converted(name, (model, refuse) =>
  model.includes(WILDCARD) ? refuse('must name one model, without "*"') : model,
);

const pinShape = {
  provider: optional(providerName, "Pins every child to this provider. The parent's by default."),
  model: optional(exactModel, "Pins every child to this model. The parent's by default."),
  ...endpointShape,
};

export const pinSchema = converted(section(pinShape, { isForeign: isHermesKey }), withEndpoint);

const splitModel = ({ model }: Pin, host: HostRules): Pin | undefined =>
  model === undefined ? undefined : host.splitModel?.(model);

export const delegationSchema = converted(
  section(
    {
      ...pinShape,
      fallback_providers: optional(
        looseEntries,
        "The routes that follow a child's first one. An empty list means none.",
      ),
      fallbackProviders: optional(looseEntries, 'Another spelling of fallback_providers.'),
    },
    { isForeign: isHermesKey },
  ),
  (written, refuse, host) => ({ ...withEndpoint(written, refuse), ...splitModel(written, host) }),
);

export type WrittenDelegation = Output<typeof delegationSchema>;
