import type { Evidence } from '../evidence.ts';
import { affordable } from '../token-figures.ts';
import { retryAfterHeader, waitInBody } from '../wait.ts';
import { code, either, near, type Rule, serverStatus, status, type Term } from './rule.ts';

const HOUR_MS = 3_600_000;

const MONEY =
  /\bbalance\b|\bcredits?\b|\bfunds\b|(?<!(?:thinking|tokens?|reasoning|context|output|input|prompt|length) )\bbudget\b(?! tokens)|\bspend(?:ing)?\b|余额|余量|资源包/;
const SPENT =
  /insufficient|not enough|too low|exhaust|exceed|deplet|reach(?:ed|ing)|\bhit\b|used (?:up|all)|(?:run|ran) out|out of|\bno (?:\w+ )?(?:credit|balance|funds|quota)|not have (?:any|enough|sufficient)|negative|positive|requires more|不足|用尽|用完|耗尽|无可用/;
const UNPAID =
  /arrear|overdue|good standing|unpaid|failure to pay|past due|payment required|billing (?:hard limit|not active|error|disabled)|欠费|请先?充值/;
const PAY_MORE = /(?:add|buy|purchase) (?:more )?(?:credits|funds)|top up|recharge/;
const THROTTLED =
  /rate ?limit|too many requests|throttl|resource (?:has been )?exhausted|request limit|限流|限速|频率|频繁|速率/;
const SHORT_WINDOW =
  /per (?:min|sec)|\/ ?min\b|\b(?:[io]?tpm|rpm|qps|qpm|rps)\b|per \d{1,2} ?s|concurren|parallel requests|并发|每分钟|每秒|分钟内/;
const LONG_WINDOW =
  /(?:per|a|each|this|by) (?:day|week|month)|\/ ?(?:day|month)|daily|weekly|monthly|\bfor today|today s\b|tomorrow|\b[rt]pd\b|per 86400|billing (?:cycle|period)|\b\d+ ?hours? (?:limit|window|usage|quota)|每[日天周月]|[今当单][日天]|本[周月]|\d ?小时/;
const LIMITED = /limit|quota|exceed|allocation|allowance|too many|上限|限额|额度|限制/;
const ALLOTMENT =
  /quota|usage (?:limit|cap)|extra usage|\bset limit|free (?:tier|trial|usage|allocation)|(?:plan|key|session|inference|token plan) limit|allowance|额度|配额|使用上限/;
const OVERLOADED =
  /overload|(?:at|over|no|of|insufficient) capacity|capacity (?:is )?(?:exhausted|exceeded)|high (?:demand|traffic|load)|heavy load|(?:server|service|system|model)s? (?:is |are )?(?:too |currently )?busy|queue (?:is )?(?:full|exceeded)|model (?:is )?not ready|insufficient system resource|过载|繁忙|负载|访问量过大/;

/** A budget of tokens for one request, which is no money. */
const TOKEN_BUDGET: Term = (evidence) =>
  evidence.status !== 429 &&
  /\bbudget/.test(evidence.words) &&
  /max (?:\w+ )?tokens|context (?:length|window)|budget of \d+ tokens/.test(evidence.words) &&
  !/balance|credit|funds|spend|cost|[$€]/.test(evidence.words);

const statedWait = (evidence: Evidence): number =>
  retryAfterHeader(evidence) ?? waitInBody(evidence) ?? Number.NaN;
const longWait: Term = (evidence) => statedWait(evidence) >= HOUR_MS;
const shortWait: Term = (evidence) => statedWait(evidence) <= 120_000;
const zeroLimit: Term = ({ words, figures }) =>
  /\blimit(?::| of| is)? 0(?![\d.]\d)\b/.test(words) ||
  ['quotaValue', 'quota_limit_value'].some((name) => figures.get(name) === '0');
const limited = either(status(429), THROTTLED, /quota/);

export const MONEY_RULES: readonly Rule[] = [
  { code: 'QUOTA', repair: 'maxTokens', hint: affordable, all: [affordable] },
  { code: 'QUOTA', all: [either(status(402), UNPAID, code(1008, 1113, 30001, 30011))] },
  // A throttle's advice to buy credits is an upsell.
  { code: 'QUOTA', all: [near(MONEY, SPENT)], none: [near(THROTTLED, SHORT_WINDOW, 150), TOKEN_BUDGET] },
  {
    code: 'QUOTA',
    all: [either(near(MONEY, SPENT, 150), PAY_MORE)],
    none: [THROTTLED, SHORT_WINDOW, OVERLOADED, TOKEN_BUDGET, /thinking|reasoning/],
  },
  { code: 'QUOTA', all: [near(/extra usage/, /required/)] },
  {
    code: 'QUOTA',
    all: [near(/billing|payment method/, /enable|required|not active|disabled|valid/)],
    none: [status(429)],
  },
  {
    code: 'QUOTA',
    all: [near(/subscription|\bplan\b|\btrial\b|套餐/, /expired|ended|到期|过期/, 30)],
    none: [/\bkey\b|token\b/],
  },
];

export const LIMIT_RULES: readonly Rule[] = [
  { code: 'QUOTA', all: [limited, either(zeroLimit, longWait)], none: [status(503)] },
  { code: 'QUOTA', all: [LONG_WINDOW, LIMITED, either(limited, SPENT)] },
  { code: 'RATE_LIMIT', all: [SHORT_WINDOW, either(limited, LIMITED)], none: [OVERLOADED] },
  { code: 'SERVER', all: [OVERLOADED, either(status(429, 498, undefined), serverStatus, /overloaded/)] },
  // NVIDIA reports a sick deployment as a 400.
  { code: 'SERVER', all: [near(/degraded/, /function|service|model|invoke/)] },
  { code: 'RATE_LIMIT', all: [limited, shortWait], none: [serverStatus] },
  {
    code: 'QUOTA',
    all: [
      either(
        near(ALLOTMENT, SPENT, 120),
        /\bno quota|已达.{0,8}上限|regain access|exhausted your capacity/,
        code(1304, 1308, 1310, 2056),
      ),
    ],
    none: [/check quota|rate quota|quota project|(?<!free |hour )allocated quota/],
  },
  { code: 'RATE_LIMIT', all: [either(status(429), THROTTLED, code(1002, 1302, 1303))], none: [status(401)] },
];
