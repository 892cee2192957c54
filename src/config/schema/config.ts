import type { ProviderConfig } from '../types.ts';
import { delegationSchema, looseEntries } from './delegation.ts';
import { endpointShape, isHermesKey, withEndpoint } from './endpoint.ts';
import { entriesSchema } from './entry.ts';
import { policyShape } from './policy.ts';
import { rolesSchema } from './roles.ts';
import { isHarmless } from './routing-keys.ts';
import { converted, noted, refuser, Schema, skippable } from './schema.ts';
import { isMapping, listOf, mappingOf, optional, section, type Written } from './structure.ts';
import { PASSED_OVER, timeSlotSchema, timeZone } from './time-slot.ts';
import { anything, flag, name, text } from './values.ts';

const timeSlots = listOf(skippable(timeSlotSchema, PASSED_OVER));

const { presets: _wholeConfigOnly, ...chainPolicyShape } = policyShape;

/** A label is shown in a terminal's model picker. */
const label = converted(text, (written) => written.replace(/\p{Cc}+/gu, ' ').trim());

const chain = section(
  {
    id: noted(name, { description: 'The name that callers ask for. Unique and case-sensitive.' }),
    label: optional(label, 'For display only.'),
    entries: optional(entriesSchema, 'The routes, in the order in which they are tried.'),
    timeSlots: optional(timeSlots, 'Windows of time with other entries. The first that holds wins.'),
    ...chainPolicyShape,
  },
  { isHarmless },
);

const chainList = listOf(noted(chain, { definition: 'chain' }));

/** `chains: { Auto: [...] }` is a natural guess, and deserves better than "unknown key". */
const chains = new Schema(chainList.json, (value, path, reading) => {
  if (!isMapping(value) || 'id' in value || 'entries' in value) return chainList.read(value, path, reading);
  const message = 'must be a list, as in "chains: [{ id: Auto, entries: [openai/gpt-5-mini] }]"';
  return Object.keys(value).length > 0 ? refuser(path, reading)(message) : [];
});

export const providerSchema = converted(
  section(endpointShape, { isForeign: isHermesKey }),
  (written, refuse): ProviderConfig => {
    const { baseUrl, ...key } = withEndpoint(written, refuse);
    return baseUrl === undefined ? refuse('is missing', 'baseUrl') : { baseUrl, ...key };
  },
);

export const configShape = {
  chains: optional(chains, 'Named lists of routes.'),
  tz: optional(skippable(timeZone, 'ignored'), 'The IANA time zone of custom time slots.'),
  roles: optional(rolesSchema, 'Roles that a subagent can be dispatched as.'),
  delegation: optional(delegationSchema, 'Where subagents run, and what they fall back to.'),
  providers: optional(
    mappingOf(providerSchema, 'must be a mapping of provider names to endpoints'),
    'OpenAI-compatible endpoints by provider name, for the command line and fallbackClient.',
  ),
  ...policyShape,
  enabled: optional(flag, 'False turns every chain off.'),
  rootChain: optional(entriesSchema, 'From dsh-llm-fallbacks: the entries of the chain Auto.'),
  timeSlots: optional(timeSlots, "From dsh-llm-fallbacks: rootChain's time slots."),
  roleAutoMatch: optional(anything, 'From dsh-llm-fallbacks. Has no effect.'),
  alwaysModeRetryCap: optional(anything, 'From dsh-llm-fallbacks. Has no effect.'),
  model: optional(anything, 'From hermes: provider and default name the first entry of the chain Auto.'),
  custom_providers: optional(anything, 'From hermes: endpoints, each with a name.'),
  fallback_providers: optional(looseEntries, 'From hermes: the entries of the chain Auto that follow model.'),
  fallback_model: optional(
    looseEntries,
    'From hermes: the entries of the chain Auto that follow fallback_providers.',
  ),
};

/** The one schema behind every host, the command line and schema.json. */
export const configSchema = section(configShape, { isHarmless });

export type WrittenConfig = Written<typeof configShape>;
