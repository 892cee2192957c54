import { code, either, mayBeBadRequest, near, type Rule, serverStatus, status } from './rule.ts';

const CREDENTIAL =
  /\bapi ?(?:key|token)|(?:access|auth|bearer|security|session|subscription|authentication|oauth) (?:key|token)|credentials?\b|\bjwt\b|authorization (?:header|field)|密钥|令牌/;
const BAD_CREDENTIAL =
  /invalid|incorrect|not valid|\bvalid\b|expired|revoked|missing|wrong|leaked|disabled|blocked|suspended|not found|not provided|malformed|badly|required|\bno api|无效|过期|错误|不正确/;
const MODEL = /\bmodels?\b|deployment|\bengine\b|模型/;
const GONE =
  /not (?:be )?found|not exist|no such|not find|decommission|retired|sunset|discontinued|end of (?:its )?life|no longer (?:available|supported|served)|not deployed|non serverless|不存在|下线|未开通|无可用渠道/;
const NOT_GRANTED =
  /(?:not have|no|lacks?|without) access|use case details|not (?:allowed|authorized|permitted) to (?:access|use|invoke)|access (?:is )?denied|unable to access|must be verified|not (?:been )?activated|not accessible|not (?:agreed|accepted)|terms (?:required|acceptance)|无权|没有.{0,8}权限/;
const UNUSABLE =
  /not supported|unsupported|not available|unavailable|deprecated|not enabled|not allowed|removed|disabled/;
/** The model is the subject. In "PDFs are not supported for this model" it is not. */
const MODEL_UNUSABLE = new RegExp(
  String.raw`(?<!\b(?:for|with|by|on|in|to|from) (?:\w+ ){0,2})(?:${MODEL.source}):?(?:[^.,:;\n]|[.:](?=\w)){0,60} (?:is|are|was|been) (?:\w+ )?(?:${UNUSABLE.source})|(?:deprecated|unavailable|disabled) model|model (?:deprecated|unavailable|disabled|not allowed|not enabled)`,
);
/** With one of these in the message, it is the feature that is missing and not the model. */
const FEATURE =
  /param|argument|field|propert|\btools?\b|function|image|vision|audio|video|\bfile|\bpdf|document|attachment|modal|format|schema|json|\brole|system|developer|stream|thinking|reasoning|\btop [pk]|penalty|logprobs|\bstop\b|prefill|caching|\bvalue|search|content|\bturn/;

export const CREDENTIAL_RULES: readonly Rule[] = [
  { code: 'AUTH', all: [near(CREDENTIAL, BAD_CREDENTIAL, 50)], none: [status(429, 502, 503, 504)] },
  {
    code: 'AUTH',
    all: [
      either(
        near(CREDENTIAL, /expired|revoked|leaked|only authorized/, 120),
        near(/\b(?:token|key)\b/, /blocked|revoked|expired/, 15),
      ),
    ],
    none: [status(429, 502, 503, 504)],
  },
  {
    code: 'AUTH',
    all: [
      near(
        /account|organi[sz]ation|\bproject\b|workspace|consumer|账[户号]/,
        /disabled|deactivated|suspended|banned|terminated|not active|archived|been restricted|禁用|封禁|锁定/,
        80,
      ),
    ],
    // An account that is shut for want of quota is left to the limit rules.
    none: [serverStatus, /quota/],
  },
];

/** Some providers send this as a 429, so it is told apart before the limits. */
export const PLAN_RULES: readonly Rule[] = [
  {
    code: 'MODEL_NOT_FOUND',
    all: [either(near(/\bplan\b|subscription/, /not (?:yet )?include access/), code(1311))],
  },
];

export const ACCESS_RULES: readonly Rule[] = [
  // The model is there and serves other requests, so this must switch without benching it.
  { code: 'UNKNOWN', all: [/no endpoints found that (?:support|can handle)/] },
  {
    code: 'MODEL_NOT_FOUND',
    all: [
      either(
        /model not (?:found|available|supported|exist|open)|deployment not found|(?:unknown|invalid|unsupported|not a valid) model\b(?! (?:param|output|input|response))|no endpoints|no (?:allowed|available) (?:providers|channel)|no models? loaded|on demand throughput/,
        near(/model (?:id|identifier|name|code)\b/, /invalid|not valid|unknown|incorrect/, 40),
        near(/supported (?:api )?model names/, /passed|got|received/, 120),
        code(1211),
      ),
    ],
  },
  { code: 'MODEL_NOT_FOUND', all: [near(MODEL, NOT_GRANTED, 100)], none: [serverStatus] },
  {
    code: 'MODEL_NOT_FOUND',
    all: [status(403), near(MODEL, /\baccess to\b|blocked|subscription|upgrade/)],
  },
  {
    code: 'MODEL_NOT_FOUND',
    all: [near(MODEL, GONE, 100)],
    none: [near(FEATURE, GONE, 30), /error loading/],
  },
  {
    code: 'AUTH',
    all: [near(/location|region|countr|territor/, /not supported|unsupported|not available|not allowed/)],
    none: [serverStatus, /\bmodel\b/],
  },
  {
    code: 'MODEL_NOT_FOUND',
    all: [status(400, 401, 403, 410, 422, undefined), MODEL_UNUSABLE],
    none: [FEATURE],
  },
  {
    code: 'AUTH',
    all: [
      mayBeBadRequest,
      either(
        /authentication (?:error|fail|required)|unauthenticated|unauthorized|not authorized|operation not allowed|invalid grant|鉴权失败|认证失败|身份验证/,
        code(1004, 2049),
      ),
    ],
  },
];
