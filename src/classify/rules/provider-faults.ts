import { either, mayBeBadRequest, near, type Rule, status } from './rule.ts';

const BAD_GENERATION = either(
  /tool use failed|tool call validation|json validate failed|output parse failed|failed generation|malformed (?:function call|tool use|model output|response\b(?! from))|unexpected tool call$|too many tool calls$|invalid tool generation|no valid response generated/m,
  /failed to (?:call a function|parse input at pos|generate (?:valid )?json)|(?:error|failed) (?:parsing|to parse) (?:the )?tool call(?! arg)/,
  near(
    /model (?:produced|generated|output|emitted)|generated (?:json|output|tool call|text)/,
    /invalid|malformed|not (?:be )?(?:valid|match|parse|conform)/,
  ),
);

/** The model's own output was at fault. The message may quote it, so this is told apart first. */
export const GENERATION_RULES: readonly Rule[] = [
  { code: 'INVALID_OUTPUT', all: [either(mayBeBadRequest, status(424)), BAD_GENERATION] },
];

const UPSTREAM_DOWN = either(
  near(
    /upstream|backend|provider|origin server/,
    /unavailable|unreachable|\bdown\b|outage|timed out|not respond|(?:returned|status|http|error):? 5\d\d\b|connect(?:ion)? (?:error|failed|refused|reset)/,
    40,
  ),
  /internal server error|service (?:is )?(?:temporarily )?unavailable|bad gateway|(?:upstream|provider):? 5\d\d\b|no healthy upstream|connection (?:refused|reset)|\beconn(?:refused|reset)/,
);
const NOT_LOADED = either(
  /(?:fail(?:ed|ure)?|unable|not(?: be able)?) to load (?:the )?model|(?:could not|cannot) load (?:the )?model|(?:error|failed) loading (?:the )?model|model loading (?:failed|was stopped)|out of memory|more system memory|runner (?:process )?(?:has )?(?:terminated|crashed|stopped)/,
  /\bmodel\b[^.\n]{0,60}(?:(?:failed to|would not|could not be|did not) load|(?:has |was )(?:crashed|unloaded)|is (?:still |currently )?loading)/,
);

/** Gateways and local servers report faults on their own side as a 400. */
export const OUTAGE_RULES: readonly Rule[] = [
  {
    code: 'SERVER',
    all: [status(400, 422), either(UPSTREAM_DOWN, NOT_LOADED)],
    none: [/not found|not exist|no such/],
  },
];
