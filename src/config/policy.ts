import type { HostRules } from './host-rules.ts';
import { nearMiss } from './near-miss.ts';
import type { ConfigProblem, Path } from './problems.ts';
import { policySchema, policyShape, TRIGGER_CODES, type WrittenPolicy } from './schema/policy.ts';
import type { Policy } from './types.ts';

export const DEFAULT_POLICY: Policy = Object.freeze({
  triggerCodes: undefined,
  cooldownMs: 300_000,
  recovery: 'adaptive',
  revertPolicy: 'cooldown-expiry',
  maxSwitchesPerStep: Number.POSITIVE_INFINITY,
  firstOutputTimeoutMs: false,
  idleTimeoutMs: false,
  hedgeAfterMs: 'auto',
  deadlineMs: false,
  resume: true,
  sharedHeaders: Object.freeze([]),
  retries: 0,
  commit: 'first-output',
  fitHistory: true,
  presets: 'bundled',
  requireOfficialTail: false,
});

export const POLICY_KEYS = Object.keys(policyShape) as (keyof Policy)[];

/** The policy keys that are set. `outer` holds those of the config around a chain. */
export function writtenPolicy(written: WrittenPolicy, outer: WrittenPolicy = {}): Partial<Policy> {
  const policy: Partial<Policy> = {};
  // Whoever sets a cooldown expects a failed route to stay out that long, which `adaptive` does not promise.
  if (written.cooldownMs !== undefined) policy.recovery = outer.recovery ?? 'timer';
  for (const key of POLICY_KEYS) {
    if (written[key] !== undefined) (policy as Record<string, unknown>)[key] = written[key];
  }
  return policy;
}

export function policyOf(written: WrittenPolicy, host: HostRules = {}): Policy {
  const policy = writtenPolicy(written);
  return { ...DEFAULT_POLICY, ...host.policy?.(policy), ...policy };
}

/** Any code is allowed, since hosts have their own, but a slip would silently never match. */
export function triggerCodeWarnings(codes: readonly string[] | undefined, at: Path = []): ConfigProblem[] {
  const warnings: ConfigProblem[] = [];
  const path = [...at, 'triggerCodes'];
  if (codes?.length === 0) warnings.push({ path, message: 'is empty, so no failure switches routes' });
  for (const code of codes ?? []) {
    const meant = nearMiss(code, TRIGGER_CODES);
    if (meant && meant !== code)
      warnings.push({ path, message: `${code} is no code of ours; did you mean ${meant}?` });
  }
  return warnings;
}

/** The policy keys of an inline chain. */
export function parsePolicy(input: unknown): Policy {
  return input === undefined || input === null ? DEFAULT_POLICY : policyOf(policySchema.parse(input));
}

/** A policy value as a file would spell it. */
export function describePolicyValue(key: string, value: unknown): string {
  if (Array.isArray(value)) return `[${value.join(', ')}]`;
  if (value === undefined || value === Number.POSITIVE_INFINITY) return 'default';
  return value === false && key.endsWith('Ms') ? 'off' : String(value);
}
