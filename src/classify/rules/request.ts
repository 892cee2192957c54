import { conditionHint, effortHint, FIELD_REFUSED, outputLimitHint } from '../repairs.ts';
import { statedCap } from '../token-figures.ts';
import { FILTERED } from './filter.ts';
import { either, mayBeBadRequest, near, type Rule, status, type Term } from './rule.ts';

const REJECTED = either(
  FIELD_REFUSED,
  /invalid|unsupported|unknown|must|should|only|cannot|range|expected|one of|not (?:available|enabled|valid|accept)|validation|literal error|requires|不支持|非法|范围|必须/,
);
export const OUTPUT_LIMIT =
  /max(?:imum)? (?:(?:new|output|completion) )?tokens?\b|max(?:imum)? .{0,25}(?:output|completion) tokens|(?:output|completion) tokens? limit|number of (?:output|completion) tokens|num predict|max gen len/;
export const INPUT_SIZE = /\binputs?\b(?! should)(?! are not)|\bprompt|\bmessages?\b|conversation|输入/;

const HISTORY = [
  near(
    /tool (?:call|use) ?ids?\b|\bcall id|tool (?:calls?|use)\b[^ ]{0,12} ?\.?id\b/,
    /invalid|pattern|length|too long|must|characters/,
    100,
  ),
  /thought signature|encrypted content|reasoning content|redacted thinking|thinking\.signature/,
  near(/thinking|thought|reasoning/, /signature|passed back/),
  // A field of an earlier message, as against the request's own reasoning setting.
  near(
    /\bmessages(?:\[\d|\.\d)|role: ?assistant|assistant (?:message|turn)/,
    /\breasoning\b(?! effort)/,
    160,
  ),
  near(
    /(?:thinking|reasoning) (?:block|item)|type reasoning/,
    /missing|must|without|expected|required|invalid|modified|has to/,
    100,
  ),
  near(/\bitem\b|previous response/, /not found|not exist|unknown|required .{0,12}item/, 120),
  near(/input\[\d+\]\.id/, /invalid|expected|too long/),
  near(
    /cache control|cache point/,
    /not permitted|unsupported|not support|unknown|unrecogni|not allowed|extra|cannot/,
    100,
  ),
];

/** A stored thing that the request points at. A bare "file not found" is a web server's word for a wrong URL. */
const ATTACHMENT =
  /\bfile object|\bthe file \w*\d|\bfile (?:with )?id\b|(?<=found: )file \w|vector store|cached content|\b(?:container|conversation) (?:with id|is|has)\b/;
const LOST = /not found|not exist|no such|expired|permission/;

const SCHEMA_REFUSED = near(
  /json schema|response (?:format|schema)|structured outputs?|(?:text|output(?: config)?)\.format|output format|guided json/,
  /not (?:\w+ )?support|unsupported|un(?:available|known|recogni)|not (?:available|permitted|allowed|enabled)|invalid|must be|should be|one of|only|too (?:complex|large|many)|extra forbidden|不支持/,
  100,
);

const MEDIA = /\b(?:image|pdf|document|audio|video|media|attachment|file)s?\b(?! (?:preview|latest|\d))/;
/** The provider passes on what the server behind a link in the prompt said to it. */
const LINK_FAILED = either(
  near(MEDIA, /download|fetch|retriev/),
  near(
    /\b(?:ur[li]|link)\b/,
    /download|fetch|retriev|answered|returned|responded|replied|not (?:be )?(?:access|reach)|inaccessible/,
  ),
  near(MEDIA, /\b(?:ur[li]|link|host)\b/, 20),
  /(?:while|error|failed|timeout) downloading/,
);

const MEDIA_REFUSED = near(
  MEDIA,
  /not support|unsupported|not (?:be )?(?:read|open|pars|decod)|corrupt/,
  100,
);
const passesOnClientError: Term = ({ status, words }) => status === 500 && /\b4\d\d\b/.test(words);

/** Faults in a request that quote the user's own names, in which any word may turn up. */
export const MALFORMED_RULES: readonly Rule[] = [
  {
    code: 'INVALID_REQUEST',
    flag: 'historyRejected',
    all: [status(400, 404, 422, undefined), either(...HISTORY)],
  },
  {
    code: 'INVALID_REQUEST',
    repair: 'responseFormat',
    all: [mayBeBadRequest, SCHEMA_REFUSED],
    none: [/\btools?\b(?:\[\d|\.\d)|for function|function declarations|\bword json/],
  },
  {
    code: 'INVALID_REQUEST',
    all: [
      status(400, 422, undefined),
      /invalid schema|input schema|function declarations|invalid function parameters|\btools(?:\[\d|\.\d)|schema for (?:function|response)/,
    ],
  },
  // As a lost key or model, one caller's stale upload or tool server would bench the route for every caller.
  {
    code: 'INVALID_REQUEST',
    all: [status(400, 403, 404), either(near(ATTACHMENT, LOST), /\bmcp server/)],
    none: [/\bmodels?\b|api key/],
  },
  {
    code: 'INVALID_REQUEST',
    all: [either(status(400, 403, 404, 415, 422), passesOnClientError), either(LINK_FAILED, MEDIA_REFUSED)],
    none: [FILTERED, /api key|no endpoints|not found for|\b(?:location|region|country)\b/],
  },
];

export const CONTROL_RULES: readonly Rule[] = [
  {
    code: 'INVALID_REQUEST',
    repair: 'temperature',
    hint: conditionHint,
    all: [mayBeBadRequest, /\btemperature\b/, either(REJECTED, status(400, 422))],
  },
  // The limit is too low for the thinking budget, and a repair may never raise it.
  { code: 'INVALID_REQUEST', all: [status(400, 422), OUTPUT_LIMIT, /budget tokens|thinking budget/] },
  {
    code: 'UNSUPPORTED_REASONING_EFFORT',
    repair: 'reasoningEffort',
    hint: effortHint,
    all: [
      mayBeBadRequest,
      either(
        /\beffort\b|thinking ?(?:level|budget|config)|budget tokens|think value|unsupported value: (?:none|minimal|xhigh)\b|thinking\.type|enable thinking|adaptive thinking|^thinking: /,
        near(/\bbudget \d/, /invalid/),
        near(
          /\b(?:thinking|reasoning)\b(?!\.summary| summar| model| mode)|思考/,
          /not support|unsupported|unknown|unrecogni|not permitted|mandatory|cannot be disabled|不支持/,
          80,
        ),
      ),
      either(REJECTED, status(400, 422)),
    ],
    none: [/tool choice|prefill/],
  },
  {
    code: 'INVALID_REQUEST',
    repair: 'maxTokens',
    hint: outputLimitHint,
    all: [
      mayBeBadRequest,
      OUTPUT_LIMIT,
      either(
        FIELD_REFUSED,
        statedCap,
        near(/invalid|not valid|非法/, /\b\d{4,7}\b/, 100),
        /too (?:large|high|big)|exceed|>|<=|range|at most|(?:less|lower|more|larger|greater) (?:than|or)|between|above|limit|up to|范围|超过|小于/,
      ),
    ],
    none: [
      /below min|too (?:small|low)|at least \d|field required|expected an? (?:integer|number),|(?:greater|more) than (?:or equal to )?(?:[01]|16)\b|was reached|both .{0,60}(?:set|specified)|same time/,
    ],
  },
];
