import { FAILURE_CODES } from '../../../../src/classify/types.ts';
import { POLICY_KEYS, policyOf, writtenPolicy } from '../../../../src/config/policy.ts';
import { policySchema, type WrittenPolicy } from '../../../../src/config/schema/policy.ts';
import type { Policy } from '../../../../src/config/types.ts';
import { DSH_RULES } from '../../rules.ts';
import { listAt, type Path, type Section, valueAt, withValue } from './tree.ts';

/** The codes that do not switch by default, or switch only in some cases. */
const NOT_TRIGGERS: readonly string[] = ['INVALID_REQUEST', 'CONTENT_FILTER', 'CONTEXT_WINDOW_EXCEEDED'];
const USUAL_TRIGGERS = FAILURE_CODES.filter((code) => !NOT_TRIGGERS.includes(code));

/** The draft may be half typed, so a faulty key counts as unset. */
function writtenAt(section: Section, at: Path): WrittenPolicy {
  const keys = POLICY_KEYS.map(
    (key) => policySchema.safeParse({ [key]: valueAt(section, [...at, key]) }).data,
  );
  return Object.assign({}, ...keys);
}

/** The policy of the whole section, or of the chain at `at`. */
export function policyIn(section: Section, at: Path = []): Policy {
  const outer = writtenAt(section, []);
  return {
    ...policyOf(outer, DSH_RULES),
    ...(at.length > 0 && writtenPolicy(writtenAt(section, at), outer)),
  };
}

/** What holds if a key is removed. That may depend on its neighbours, as `recovery` does on `cooldownMs`. */
export const defaultOf = <Key extends keyof Policy>(section: Section, at: Path, key: Key): Policy[Key] =>
  policyIn(withValue(section, [...at, key], undefined), at)[key];

export const triggersIn = (section: Section, at: Path): readonly string[] =>
  policyIn(section, at).triggerCodes ?? USUAL_TRIGGERS;

/** Keeps the other codes as they are spelled, and removes the key once it says no more than the default. */
export function withTrigger(section: Section, at: Path, code: string, on: boolean): Section {
  const list = [...at, 'triggerCodes'];
  const unset = withValue(section, list, undefined);
  const written = writtenAt(section, at).triggerCodes ? listAt(section, list) : triggersIn(unset, at);
  const others = written.flatMap((item) => {
    const codes = triggersIn({ triggerCodes: [item] }, []);
    return codes.includes(code) ? codes.filter((other) => other !== code) : [item];
  });
  const next = withValue(section, list, on ? [...others, code] : others);
  const [chosen, usual] = [next, unset].map((version) => triggersIn(version, at).toSorted().join());
  return chosen === usual ? unset : next;
}

/** Plain digits are stored as a number. Anything else stays as typed, for the schema to judge. */
export function numberOrText(typed: string): number | string {
  return /^(0|[1-9]\d{0,14})(\.\d{0,3}[1-9])?$/.test(typed) ? Number(typed) : typed;
}

/** Milliseconds as a user would write them, such as `20s` or `5m`. */
export function shortTime(ms: number): string {
  if (ms === 0 || ms % 1000 !== 0) return String(ms);
  return ms % 60_000 === 0 ? `${ms / 60_000}m` : `${ms / 1000}s`;
}
