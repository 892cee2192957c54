import type { Evidence } from './evidence.ts';
import { statedCap } from './token-figures.ts';
import type { RepairHint } from './types.ts';

const EFFORT = /\b(?:none|minimal|low|medium|high|xhigh|max)\b/g;
const EFFORT_ORDER = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
const LEVEL = '(?:none|minimal|low|medium|high|xhigh|max|default|auto)';
const EFFORT_LIST = new RegExp(String.raw`\b${LEVEL}(?:(?: ?[,|/] ?| )(?:or |and )?${LEVEL}\b)+`);
const EFFORT_CEILING = new RegExp(String.raw`\b(${LEVEL}) or (?:below|lower|less)`);
const ONLY_EFFORT = new RegExp(
  String.raw`(?:supported values?(?: are| is)?|must be|should be|only) ?:? (${LEVEL})\b`,
);

const NEWER_NAME_REFUSED = /max_completion_tokens (?:is )?(?:not |un)supported|\buse max_tokens\b/;

export const FIELD_REFUSED =
  /unsupported param|not supported|not support\b|unrecogni[sz]ed|unknown (?:param|field|name|arg)|not permitted|extra forbidden|unexpected (?:keyword|field|param)|is unsupported|not allowed|instead|deprecated/;

/** The control is refused beside something else in this request, or for a value that `Controls` does not show. */
const CONDITIONAL =
  /\b(?:both|together|when|while|unless|same time|simultaneously|combination|top p|tools?|budget|adaptive)\b|同时/;
const NEEDS_STREAM =
  /stream ?[=:]? ?true|(?:needs?|requires?|use|enable|must (?:be|have)) stream|stream\w* (?:is |must be )?(?:required|enabled)|non ?stream/;
/** The cap is what this prompt leaves over. */
const LEFT_OVER = /\b(?:remain(?:s|ing)|left|prompt|input (?:tokens|length))\b|剩余/;

export function conditionHint({ words }: Evidence): RepairHint | undefined {
  return CONDITIONAL.test(words) ? { thisRequestOnly: true } : undefined;
}

/** How to send the output limit so that it is accepted: lower, or under its other name. */
export function outputLimitHint(evidence: Evidence): RepairHint | undefined {
  const { text, words } = evidence;
  const cap = statedCap(evidence);
  if (cap !== undefined) return LEFT_OVER.test(words) ? { cap, thisRequestOnly: true } : { cap };
  if (!FIELD_REFUSED.test(words)) return undefined;
  if (NEWER_NAME_REFUSED.test(text)) return { field: 'max_tokens' };
  if (/\bmax_tokens\b/.test(text)) return { field: 'max_completion_tokens' };
  return text.includes('max_completion_tokens') ? { field: 'max_tokens' } : undefined;
}

/** Above some output limit, only a stream is served. */
export function plainCallLimit(evidence: Evidence): RepairHint | undefined {
  if (!/\btokens\b/.test(evidence.words) || !NEEDS_STREAM.test(evidence.words)) return undefined;
  const cap =
    statedCap(evidence) ?? Number(/\b(?:over|above|beyond|limited to) (\d{3,9})\b/.exec(evidence.text)?.[1]);
  return cap ? { cap } : undefined;
}

function acceptedEfforts(text: string): string[] | undefined {
  const ceiling = EFFORT_ORDER.indexOf(EFFORT_CEILING.exec(text)?.[1] ?? '');
  if (ceiling > 0) return EFFORT_ORDER.slice(1, ceiling + 1);
  const efforts = (EFFORT_LIST.exec(text)?.[0] ?? ONLY_EFFORT.exec(text)?.[1])?.match(EFFORT);
  return efforts ? [...new Set(efforts)] : undefined;
}

export function effortHint(evidence: Evidence): RepairHint | undefined {
  const efforts = acceptedEfforts(evidence.text);
  return efforts ? { efforts, ...conditionHint(evidence) } : conditionHint(evidence);
}
