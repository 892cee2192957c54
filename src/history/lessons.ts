import QuickLRU from 'quick-lru';
import { LESSON_LIFE_MS } from '../memory/learned-limits.ts';
import { shortName } from './call-ids.ts';
import { type Dialect, NINE_CHARACTER_ID, SKIP_SIGNATURE } from './dialects.ts';
import type { Turn } from './view.ts';

const CONVERSATIONS_KEPT = 1_000;

/** What a route's refusal of one history has shown. */
export interface Lesson {
  /** How that conversation's foreign turns must be sent. */
  readonly dialect: Dialect;
  /** A turn by which the conversation is known again. */
  readonly turn: Turn | undefined;
  /** The route refused turns that passed for its own, so all up to that one count as foreign. */
  readonly disowns: boolean;
  /** The fields that the route asks of every foreign turn, which is plainly the model's own rule. */
  readonly required: Partial<Dialect> | undefined;
}

/** How to send one history to a route, by what it has refused before. */
export interface Advice {
  readonly dialect: Dialect;
  /** The index up to which turns are foreign whatever their stamps say, or -1. */
  readonly disownedUpTo: number;
}

/** Tells one turn from those of other conversations, without keeping any of its content. */
const markOf = ({ role, callIds, seal }: Turn): string | undefined =>
  role === 'assistant' && (callIds.length > 0 || seal)
    ? shortName(`${callIds.join()}|${seal?.slice(-64)}`)
    : undefined;

export const canBeMarked = (turn: Turn): boolean => markOf(turn) !== undefined;

/** One route's lessons. A repair that one conversation needed must not cost others their caches and signatures. */
export class HistoryLessons {
  readonly #byTurn = new QuickLRU<string, { dialect: Dialect; disowns: boolean; until: number }>({
    maxSize: CONVERSATIONS_KEPT,
  });
  #required: { dialect: string; fields: Partial<Dialect>; until: number } | undefined;

  learn({ dialect, turn, disowns, required }: Lesson, now: number): void {
    const until = now + LESSON_LIFE_MS;
    const mark = turn && markOf(turn);
    if (mark) this.#byTurn.set(mark, { dialect, disowns, until });
    if (required) this.#required = { dialect: dialect.name, fields: required, until };
  }

  adviceFor(turns: readonly Turn[], usual: Dialect, now: number): Advice | undefined {
    let dialect: Dialect | undefined;
    for (let at = turns.length - 1; at >= 0; at--) {
      const lesson = this.#byTurn.get(markOf(turns[at] as Turn) ?? '');
      if (!lesson || now >= lesson.until || lesson.dialect.name !== usual.name) continue;
      dialect ??= lesson.dialect;
      if (lesson.disowns) return { dialect, disownedUpTo: at };
    }
    const required = this.#required;
    if (required?.dialect === usual.name && now < required.until)
      dialect ??= { ...usual, ...required.fields };
    return dialect && { dialect, disownedUpTo: -1 };
  }
}

/** A refusal may go on to quote the user's own words. */
const NEARBY = 70;
/** The rule comes after the refused id, which may be long. */
const NINE_CHARACTER_RULE =
  /call.?id[^\n]{0,200}(?:length (?:of )?(?:9|nine)\b|\b(?:9|nine) (?:alphanumeric |)characters)/i;
const WANTED = /missing|pass(?:ed)? back|is required|must be (?:provided|present|included)/i;
const UNWANTED = /not (?:permitted|allowed|support)|unsupported|unknown|unrecogni|extra.(?:input|forbid)/i;
const REASONING = /reasoning.content|content\[\]\.thinking/i;
const SIGNATURE = /thought.?signature/i;

function says(refusal: string, field: RegExp, verdict: RegExp): boolean {
  const at = refusal.search(field);
  return at >= 0 && verdict.test(refusal.slice(Math.max(at - NEARBY, 0), at + NEARBY));
}

/** The fields that the refusal says are missing, or the form that it says every id must have. */
export function requiredBy(refusal: string): Partial<Dialect> | undefined {
  const required: Partial<Dialect> = {
    ...(says(refusal, REASONING, WANTED) && { reasoning: 'require' }),
    ...(NINE_CHARACTER_RULE.test(refusal) && { callId: NINE_CHARACTER_ID }),
    ...(says(refusal, SIGNATURE, WANTED) && { callSignature: SKIP_SIGNATURE }),
  };
  return Object.keys(required).length > 0 ? required : undefined;
}

/** The plainest form of a history, plus any field that the refusal says is missing. */
export function stricter(dialect: Dialect, refusal: string): Dialect {
  const refuses = (field: RegExp): boolean => says(refusal, field, UNWANTED);
  return {
    ...dialect,
    callId: NINE_CHARACTER_ID,
    reasoning: dialect.reasoning === 'require' && !refuses(REASONING) ? 'require' : 'drop',
    callSignature: dialect.callSignature && !refuses(SIGNATURE) ? SKIP_SIGNATURE : undefined,
    cacheMarkers: refuses(/cache.control/i) ? false : dialect.cacheMarkers,
    ...requiredBy(refusal),
  };
}
