import { plainCallLimit } from '../repairs.ts';
import { exceedsAllowance, exceedsWindow, roomInWindow } from '../token-figures.ts';
import { INPUT_SIZE, OUTPUT_LIMIT } from './request.ts';
import { code, either, mayBeBadRequest, near, type Rule, status } from './rule.ts';

const TOKEN_ALLOWANCE = /tokens? per (?:min|hour|day)|\b[io]?tp[mhd]\b/;
const EXCESS =
  /exceed|too (?:long|large|big|many|much)|(?:longer|larger|greater|more|bigger) than|overflow|beyond|\bover\b|above|surpass|(?:not|no longer) fit|超过|超出|超长|过长|超限|太长/;
const WINDOW =
  /context (?:length|window|size|limit)|\bn ctx|max (?:model|seq) len|model max(?:imum)? length|(?:maximum|max) (?:model|sequence|prompt|input) (?:length|tokens)|上下文/;
/** The output limit alone is at fault when the message has no word about the input. */
const onlyOutputLimit = (evidence: { words: string }): boolean =>
  OUTPUT_LIMIT.test(evidence.words) &&
  !INPUT_SIZE.test(evidence.words) &&
  !/context length exceeded|total/.test(evidence.words);

export const ALLOWANCE_RULES: readonly Rule[] = [
  {
    code: 'CONTEXT_WINDOW_EXCEEDED',
    flag: 'overAllowance',
    all: [TOKEN_ALLOWANCE, either(status(413), exceedsAllowance, /request (?:is )?too large/)],
    none: [/\blimit:? 0\b/],
  },
  { code: 'CONTEXT_WINDOW_EXCEEDED', all: [either(status(413), /(?:entity|payload) too large/)] },
];

const OVERFLOW = either(
  exceedsWindow,
  near(WINDOW, EXCESS, 120),
  /\b(?:prompt|input|messages)\b[^.\n]{0,40}(?:exceed|\bover\b|larger than|not fit)[^.\n]{0,50}\bbudget\b/,
  near(/\bcontext\b/, /overflow/, 20),
  near(/context (?:length|window|size)/, /\bfull\b|\bonly \d|reached/, 30),
  near(/\b\d{4,} tokens/, EXCESS),
  /\d tokens > ?\d/,
  near(/\bprompt\b(?! cache)|\binput\b(?![.[]\d)/, /exceeds? (?:the )?max(?:imum)? (?:allowed )?length/),
  near(/(?:input|prompt) token count/, /only|up to|at most/),
  /max(?:imum)? (?:context|prompt) length|range of input length|reduce the length|tokens limit reached/,
  near(
    /\b(?:prompt|inputs?|conversation|messages|request|payload)\b(?![.[]\d| cache| id)|输入|提示词/,
    /(?<!(?:string|array|name|key|url|id) (?:is )?)too (?:long|large|big)|过长|超长|太长/,
    80,
  ),
  near(
    /(?:prompt|input|message|total)s? (?:tokens?|length|size)|tokens? (?:count|limit)|number of .{0,10}tokens|(?:输入|token|prompt).{0,6}(?:长度|数)/,
    EXCESS,
    100,
  ),
  near(/\binputs?\b|prompt tokens/, /must (?:be|have) (?:<|less than).{0,30}(?:tokens|len|given)/),
  /too many (?:input |total |prompt |text )?(?:tokens|bytes)/,
  near(/(?:request|payload|body) size/, EXCESS),
  code(1261, 336103, 336007),
);

export const WINDOW_RULES: readonly Rule[] = [
  // This reads like an overflow, but is about the output.
  {
    code: 'INVALID_REQUEST',
    repair: 'maxTokens',
    hint: plainCallLimit,
    all: [mayBeBadRequest, plainCallLimit],
  },
  { code: 'CONTEXT_WINDOW_EXCEEDED', repair: 'maxTokens', hint: roomInWindow, all: [roomInWindow] },
  // vLLM derives the output limit from the room left, which is then negative.
  {
    code: 'CONTEXT_WINDOW_EXCEEDED',
    all: [OUTPUT_LIMIT, /at least 1\b/, ({ text }) => /got -\d\d/.test(text)],
  },
  {
    code: 'CONTEXT_WINDOW_EXCEEDED',
    all: [OVERFLOW],
    none: [
      onlyOutputLimit,
      /array (?:too long|above max)|\b(?:image|file) (?:size|exceeds|is too|too|dimensions)/,
    ],
  },
  {
    code: 'CONTEXT_WINDOW_EXCEEDED',
    all: [
      /string (?:too long|above max length)/,
      /\.content|\.text|\.output|invalid (?:input|instructions) :/,
    ],
  },
];
