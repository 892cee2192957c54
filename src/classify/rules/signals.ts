import type { Evidence } from '../evidence.ts';
import type { FailureCode } from '../types.ts';
import type { Rule } from './rule.ts';

/** Machine codes, as plain words, that leave no doubt. The numbers are MiniMax's, Zhipu's and SiliconFlow's. */
const SIGNALS: readonly (readonly [FailureCode, RegExp])[] = [
  [
    'AUTH',
    /^(?:(?:invalid|incorrect|wrong|expired|revoked|missing) (?:api ?key|(?:access |auth )?token|credentials?|authentication|grant|signature exception)|(?:api ?key|(?:access |auth )?token) (?:invalid|expired|revoked|not found)|authentication (?:error|failed)|unauthenticated|unrecognized client|(?:account|organization) (?:deactivated|suspended|disabled)|consumer suspended|1004|2049)(?: error| exception)?$/,
  ],
  [
    'QUOTA',
    /^(?:insufficient (?:\w+ )?(?:quota|balance|credits?|funds)|exceeded current quota|(?:budget|quota|credits?|credit balance|balance) (?:exceeded|exhausted)|(?:usage|billing hard|spend) limit (?:reached|exceeded)|billing(?: not active| disabled)?|payment required|arrearage|1008|1113|1304|1308|1310|2056|30001|30011)(?: error)?$/,
  ],
  [
    'MODEL_NOT_FOUND',
    /^(?:(?:model|deployment) (?:not (?:found|available|exist|open)|decommissioned|deprecated|retired)|(?:unknown|invalid|no such) model|1211)(?: error)?$/,
  ],
];
/** Anthropic, Google and Bedrock have one code for all that is missing, and open the message with what it is. */
const NOT_FOUND = /^(?:resource )?not found(?: error| exception)?$/;
const MODEL_FIRST = /^(?:\w+ )?models?\b/m;

/** A field of the reply holds a machine code for this kind of failure. */
export function signals(code: FailureCode, { own, unquoted }: Evidence): boolean {
  const has = (pattern: RegExp): boolean => own.codes.some((found) => pattern.test(found));
  if (code === 'MODEL_NOT_FOUND' && has(NOT_FOUND) && MODEL_FIRST.test(unquoted.text)) return true;
  return SIGNALS.some(([kind, pattern]) => kind === code && has(pattern));
}

export const SIGNAL_RULES: readonly Rule[] = SIGNALS.map(([code]) => ({
  code,
  all: [(evidence) => signals(code, evidence)],
}));
