import type { Evidence } from '../evidence.ts';
import type { Control, FailureCode, RepairHint } from '../types.ts';

/** A pattern is tested against the failure's words. Patterns have bounded gaps, so time is linear. */
export type Term = RegExp | ((evidence: Evidence) => unknown);

/** A kind of failure, known by terms that occur together in any order. */
export interface Rule {
  code: FailureCode;
  all: readonly Term[];
  none?: readonly Term[];
  repair?: Control;
  hint?: (evidence: Evidence) => RepairHint | undefined;
  flag?: 'overAllowance' | 'historyRejected';
}

export function holds(term: Term, evidence: Evidence): boolean {
  return term instanceof RegExp ? term.test(evidence.words) : Boolean(term(evidence));
}

/** These bench a route or end a call, so what a message merely quotes must not lead to them. */
const NEEDS_OWN_WORDS: readonly FailureCode[] = [
  'AUTH',
  'QUOTA',
  'MODEL_NOT_FOUND',
  'RATE_LIMIT',
  'SERVER',
  'CONTENT_FILTER',
];

export function matches({ code, all, none = [] }: Rule, evidence: Evidence): boolean {
  const said = NEEDS_OWN_WORDS.includes(code) ? { ...evidence, ...evidence.unquoted } : evidence;
  return all.every((term) => holds(term, said)) && !none.some((term) => holds(term, evidence));
}

export function either(...terms: Term[]): Term {
  return (evidence) => terms.some((term) => holds(term, evidence));
}

export function status(...statuses: (number | undefined)[]): Term {
  return (evidence) => statuses.includes(evidence.status);
}

/** A provider's machine code, for those that are only a number. */
export function code(...codes: number[]): Term {
  const wanted = new Set(codes.map(String));
  return (evidence) => evidence.codes.some((found) => wanted.has(found));
}

/** Two terms in one clause, in either order. */
export function near(first: RegExp, second: RegExp, gap = 60): RegExp {
  const between = String.raw`(?:[^.\n。]|\.(?=\w)){0,${gap}}`;
  const [a, b] = [`(?:${first.source})`, `(?:${second.source})`];
  return new RegExp(`${a}${between}${b}|${b}${between}${a}`);
}

export const serverStatus: Term = (evidence) => (evidence.status ?? 0) >= 500;
/** Statuses under which a request's own faults arrive; gateways and streams turn them into 500 or none. */
export const mayBeBadRequest: Term = status(400, 404, 422, 500, undefined);
