import type { AnswerProgress } from '../src/internal.ts';

// Each provider has finish reasons of its own, and adds more. They are read by their words, so that a new one
// falls into the right class.

export type Finish = NonNullable<AnswerProgress['finish']>;

/** A finish reason that reports a fault, as the body of an error. The classifier reads its code. */
export interface FinishFault {
  readonly code: string;
  readonly message: string;
}

/** Read first, so that Cohere's `ERROR_TOXIC` or a `moderation_failed` never sends the prompt to a backup. */
const FILTERED =
  /filter|safe|guardrail|moderat|prohibit|block|refus|recitation|spii|\bpii\b|sensitive|toxic|policy|violat|censor|armor|jailbreak|harm|abuse|nsfw|copyright|flagged|\brisk/;
const FAULT =
  /error|fail|\bfault|exception|malformed|invalid|unexpected|insufficient|missing|overload|unavailable|abort|cancel|interrupt|disconnect|time ?out|timed out|time limit|deadline|rate limit|throttl|quota|resource|capacity|too many|crash/;
/** `ERROR_LIMIT` is Cohere's name for a full context window. */
const LIMIT = /length|max\w* (?:\w+ )?tokens?|token limit|context|truncat|^(?:error )?limit$/;
/** Some servers put these on each chunk before the last. */
const UNFINISHED = /^(?:null|none|not finished|in progress|(?:finish reason )?unspecified)?$/;

const wordsOf = (reason: string): string =>
  reason
    .slice(0, 100)
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z\d]+/g, ' ')
    .trim()
    .toLowerCase();

/** What a provider's own finish reason says. Undefined if there is none yet; one that says nothing known is a stop. */
export function readFinishReason(reason: unknown): Finish | FinishFault | undefined {
  if (typeof reason !== 'string') return undefined;
  if (reason === 'stop' || reason === 'end_turn' || reason === 'tool_calls' || reason === 'STOP')
    return 'stop';
  const words = wordsOf(reason);
  if (UNFINISHED.test(words)) return undefined;
  if (FILTERED.test(words)) return 'filtered';
  if (LIMIT.test(words)) return 'limit';
  if (!FAULT.test(words)) return 'stop';
  return { code: reason.slice(0, 100), message: 'The provider broke off its answer.' };
}
