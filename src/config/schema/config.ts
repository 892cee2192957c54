import * as z from 'zod/mini';
import type { ProviderConfig } from '../types.ts';
import { delegationSchema, looseEntries } from './delegation.ts';
import { endpointShape, isHermesKey, withEndpoint } from './endpoint.ts';
import { entriesSchema } from './entry.ts';
import { policyShape } from './policy.ts';
import { rolesSchema } from './roles.ts';
import { converted, isMapping, listOf, noted, optional, section } from './structure.ts';
import { timeSlotSchema, timeZone } from './time-slot.ts';
import { flag, name, text } from './values.ts';

const timeSlots = listOf(timeSlotSchema);

const { presets: _wholeConfigOnly, ...chainPolicyShape } = policyShape;

const chain = section({
  id: noted(
    converted(name, (id) => id),
    { description: 'The name that callers ask for. Unique and case-sensitive.' },
  ),
  label: optional(text, 'For display only.'),
  entries: optional(entriesSchema, 'The routes, in the order in which they are tried.'),
  timeSlots: optional(timeSlots, 'Windows of time with other entries. The first that holds wins.'),
  ...chainPolicyShape,
});

/** `chains: { Auto: [...] }` is a natural guess, and deserves better than "unknown key". */
const chains = z.pipe(
  z.transform((value, payload) => {
    if (!isMapping(value) || 'id' in value || 'entries' in value) return value;
    const message = 'must be a list, as in "chains: [{ id: Auto, entries: [openai/gpt-5-mini] }]"';
    if (Object.keys(value).length > 0) payload.issues.push({ code: 'custom', message, input: undefined });
    return [];
  }),
  listOf(noted(chain, { id: 'chain' })),
);

export const providerSchema = converted(
  section(endpointShape, isHermesKey),
  (written, refuse): ProviderConfig => {
    const { baseUrl, ...key } = withEndpoint(written, refuse);
    return baseUrl === undefined ? refuse('is missing', 'baseUrl') : { baseUrl, ...key };
  },
);

export const configShape = {
  chains: optional(chains, 'Named lists of routes.'),
  tz: optional(timeZone, 'The IANA time zone of custom time slots.'),
  roles: optional(rolesSchema, 'Roles that a subagent can be dispatched as.'),
  delegation: optional(delegationSchema, 'Where subagents run, and what they fall back to.'),
  providers: optional(
    z.record(z.string(), providerSchema, 'must be a mapping of provider names to endpoints'),
    'OpenAI-compatible endpoints by provider name, for the command line and fallbackClient.',
  ),
  ...policyShape,
  enabled: optional(flag, 'False turns every chain off.'),
  rootChain: optional(entriesSchema, 'From dsh-llm-fallbacks: the entries of the chain Auto.'),
  timeSlots: optional(timeSlots, "From dsh-llm-fallbacks: rootChain's time slots."),
  roleAutoMatch: optional(z.unknown(), 'From dsh-llm-fallbacks. Has no effect.'),
  alwaysModeRetryCap: optional(z.unknown(), 'From dsh-llm-fallbacks. Has no effect.'),
  model: optional(z.unknown(), 'From hermes: provider and default name the first entry of the chain Auto.'),
  fallback_providers: looseEntries('From hermes: the entries of the chain Auto that follow model.'),
  fallback_model: looseEntries('From hermes: the entries of the chain Auto that follow fallback_providers.'),
};

/** The one schema behind every host, the command line and schema.json. */
export const configSchema = section(configShape);

export type WrittenConfig = z.output<typeof configSchema>;
