import { isCertain, isLimit, ownWait } from './certainty.ts';
import { type Evidence, gather } from './evidence.ts';
import { asStatus, read } from './read.ts';
import { endsWalk } from './rules/ends-walk.ts';
import { RULES } from './rules/index.ts';
import { matches } from './rules/rule.ts';
import type { Classification, Diagnosis, FailureCode, RawFailure } from './types.ts';
import { retryAfterHeader, waitForReset, waitInBody } from './wait.ts';

const MAX_RAW_CODES = 16;
/** Some providers put a sentence where the code belongs, and that must stay out of logs. */
const MACHINE_CODE = /^[\w.:-]{1,64}$/;

/** A longer wait is not taken from a message that may be repeating the user's text. */
const MAX_DOUBTFUL_WAIT_MS = 60_000;

function waitFor({ code, overAllowance }: Diagnosis, evidence: Evidence): number | undefined {
  const header = retryAfterHeader(evidence);
  if (header !== undefined) return header;
  if (!isLimit(code) && !overAllowance && code !== 'SERVER' && code !== 'TIMEOUT') return undefined;
  const { status } = evidence.own;
  if (status === 429) return waitInBody(evidence) ?? (isLimit(code) ? waitForReset(evidence) : undefined);
  const stated = waitInBody({ ...evidence, ...evidence.unquoted });
  const believed = (stated ?? 0) <= MAX_DOUBTFUL_WAIT_MS || status === 503 || isCertain({ code }, evidence);
  return ownWait(evidence) ?? (believed ? stated : undefined);
}

export function withRawCodes(diagnosis: Diagnosis, codes: readonly string[]): Diagnosis {
  const all = new Set([...(diagnosis.rawCodes ?? []), ...codes.filter((code) => MACHINE_CODE.test(code))]);
  return all.size > 0 ? { ...diagnosis, rawCodes: [...all].slice(0, MAX_RAW_CODES) } : diagnosis;
}

/** Classifies a provider's reply, with the detail that the walk acts on. Never throws. */
export function diagnose(raw: RawFailure): Diagnosis {
  const evidence = gather(raw);
  const rule = RULES.find((candidate) => matches(candidate, evidence));
  const status = asStatus(read(raw, 'status'));
  // A provider that accepts a request and then reports an error has failed on its own side.
  const unmatched: FailureCode = evidence.failed && status !== undefined ? 'SERVER' : 'UNKNOWN';
  const diagnosis: Diagnosis = { code: rule?.code ?? unmatched };
  if (rule?.flag) diagnosis[rule.flag] = true;
  const retryAfterMs = waitFor(diagnosis, evidence);
  if (retryAfterMs !== undefined) diagnosis.retryAfterMs = retryAfterMs;
  if (rule?.repair) diagnosis.repair = rule.repair;
  const hint = rule?.hint?.(evidence);
  if (hint) diagnosis.hint = hint;
  if (status !== undefined) diagnosis.status = status;
  if (isCertain(diagnosis, evidence)) diagnosis.certain = true;
  if (endsWalk(diagnosis, evidence)) diagnosis.endsWalk = true;
  return withRawCodes(diagnosis, evidence.codes);
}

/** Says what kind of failure a provider's reply is, how long to wait, and which setting it rejects. */
export function classifyFailure(raw: RawFailure): Classification {
  const { code, retryAfterMs, repair } = diagnose(raw);
  return { code, ...(retryAfterMs !== undefined && { retryAfterMs }), ...(repair && { repair }) };
}
