import { type PolicyInput, parsePolicy } from '../config/index.ts';
import { FallchainError } from '../errors.ts';
import type { CallPolicy, WalkRequest } from './request.ts';

/** What one call can tell fallchain. None of it is sent. */
export interface CallSettings extends Pick<PolicyInput, keyof CallPolicy> {
  /** The tenant whose health this call reads and changes. */
  scope?: string | undefined;
  /** The provider that this call's headers were written for. */
  credentialProvider?: string | undefined;
  /** Calls with the same key go to the same member of a pool. */
  affinity?: string | undefined;
}

export type ReadSettings = Pick<
  WalkRequest<never, never>,
  'scope' | 'credentialProvider' | 'affinity' | 'policy'
>;

const POLICY_KEYS: readonly string[] = [
  'triggerCodes',
  'maxSwitchesPerStep',
  'firstOutputTimeoutMs',
  'idleTimeoutMs',
  'hedgeAfterMs',
  'deadlineMs',
  'retries',
  'commit',
  'resume',
  'sharedHeaders',
] satisfies (keyof CallPolicy)[];

export const CALL_KEYS: readonly string[] = ['scope', 'credentialProvider', 'affinity', ...POLICY_KEYS];

/** The hosts do not type these, and a misspelt scope would let one tenant bench a route for all. */
export function callSettingsOf(given: unknown): ReadSettings | undefined {
  if (given == null) return undefined;
  const unknown =
    typeof given === 'object' ? Object.keys(given).find((name) => !CALL_KEYS.includes(name)) : String(given);
  if (unknown !== undefined) {
    throw new FallchainError(
      'INVALID_CONFIG',
      `A call's fallchain settings have no ${JSON.stringify(unknown)}. They take ${CALL_KEYS.join(', ')}.`,
    );
  }
  const { scope, credentialProvider, affinity, ...written } = given as CallSettings;
  const keys = Object.keys(written).filter((key) => written[key as keyof CallPolicy] !== undefined);
  if (keys.length === 0) return { scope, credentialProvider, affinity };
  const parsed = parsePolicy(written);
  const policy = Object.fromEntries(keys.map((key) => [key, parsed[key as keyof CallPolicy]]));
  return { scope, credentialProvider, affinity, policy };
}
