import { diagnose, withRawCodes } from './diagnose.ts';
import { read, readItems, readString } from './read.ts';
import { codesOf, diagnoseMarks, isAboutModelOutput } from './thrown-marks.ts';
import { replyIn } from './thrown-reply.ts';
import { type Diagnosis, FAILURE_CODES, type FailureCode } from './types.ts';

const MAX_CAUSES = 16;

/** The error and what lies behind it, outermost first. */
function causesOf(error: unknown): unknown[] {
  const found = new Set<unknown>([error]);
  for (const link of found) {
    if (isAboutModelOutput(link)) continue;
    // A RetryError also lists its earlier tries, which no longer count.
    const last = read(link, 'lastError');
    const behind = last
      ? [last]
      : [read(link, 'cause'), ...(readItems(read(link, 'errors'), MAX_CAUSES) ?? [])];
    for (const cause of behind) if (cause && found.size < MAX_CAUSES) found.add(cause);
  }
  return [...found].filter((link) => !isAboutModelOutput(link) && !read(link, 'lastError'));
}

function declaredCode(error: unknown): FailureCode | undefined {
  const declared = readString(error, 'code');
  return FAILURE_CODES.find((code) => code === declared && code !== 'UNKNOWN');
}

function decide(causes: readonly unknown[]): Diagnosis {
  for (const cause of causes) {
    const declared = declaredCode(cause);
    if (declared && readString(cause, 'name') === 'FallchainError') return { code: declared };
    const reply = replyIn(cause);
    const diagnosis = reply && diagnose(reply);
    // With an error status, `UNKNOWN` is a rule's verdict.
    if (diagnosis && (diagnosis.code !== 'UNKNOWN' || (diagnosis.status ?? 0) >= 400)) return diagnosis;
  }
  return diagnoseMarks(causes) ?? { code: causes.map(declaredCode).find(Boolean) ?? 'UNKNOWN' };
}

function hostWait(error: unknown): number | undefined {
  const wait = read(error, 'providerRetryAfterMs') ?? read(error, 'retryAfterMs');
  return typeof wait === 'number' && Number.isFinite(wait) && wait >= 0 ? Math.round(wait) : undefined;
}

/** Classifies anything that a host throws or streams as an error. Never throws. */
export function diagnoseError(error: unknown): Diagnosis {
  const causes = causesOf(error);
  const diagnosis = decide(causes);
  const wait = causes.map(hostWait).find((ms) => ms !== undefined);
  if (wait !== undefined) {
    diagnosis.retryAfterMs ??= wait;
    if (diagnosis.code === 'RATE_LIMIT') diagnosis.certain = true;
  }
  return withRawCodes(diagnosis, causes.flatMap(codesOf));
}
