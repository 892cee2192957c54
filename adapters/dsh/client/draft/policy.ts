import { POLICY_KEYS, policyOf } from '../../../../src/config/policy.ts';
import { policySchema } from '../../../../src/config/schema/policy.ts';
import type { Policy } from '../../../../src/config/types.ts';
import { DSH_RULES } from '../../rules.ts';
import { type Section, withValue } from './tree.ts';

export const DEFAULTS: Policy = policyOf({}, DSH_RULES);

/** The policy of a draft that may be half typed. A faulty key keeps its default. */
export function policyIn(section: Section): Policy {
  const written = POLICY_KEYS.map((key) => policySchema.safeParse({ [key]: section[key] }).data);
  return policyOf(Object.assign({}, ...written), DSH_RULES);
}

export function withTrigger(section: Section, code: string, on: boolean): Section {
  const others = (policyIn(section).triggerCodes ?? []).filter((other) => other !== code);
  return withValue(section, ['triggerCodes'], on ? [...others, code] : others);
}

/** Plain digits are stored as a number. Anything else stays as typed, for the schema to judge. */
export function numberOrText(typed: string): number | string {
  return /^(0|[1-9]\d{0,14})$/.test(typed) ? Number(typed) : typed;
}
