import { ACCESS_RULES, CREDENTIAL_RULES, PLAN_RULES } from './access.ts';
import { FILTER_RULES } from './filter.ts';
import { LIMIT_RULES, MONEY_RULES } from './limits.ts';
import { GENERATION_RULES, OUTAGE_RULES } from './provider-faults.ts';
import { CONTROL_RULES, MALFORMED_RULES } from './request.ts';
import { either, type Rule, serverStatus, status } from './rule.ts';
import { SIGNAL_RULES } from './signals.ts';
import { ALLOWANCE_RULES, WINDOW_RULES } from './size.ts';

/** What is left when no term says more than the status does. */
const STATUS_RULES: readonly Rule[] = [
  { code: 'TIMEOUT', all: [status(408, 504, 522, 524)] },
  {
    code: 'TIMEOUT',
    all: [
      status(424, 499, 500, undefined),
      /timed out|(?:request|gateway|upstream|read|idle|model|stream) time ?out|timeout error|deadline (?:exceeded|expired)|超时/,
    ],
  },
  { code: 'AUTH', all: [status(401, 403, 407, 451)] },
  { code: 'MODEL_NOT_FOUND', all: [status(404, 410)] },
  { code: 'SERVER', all: [either(serverStatus, status(409, 424, 425, 498, 499))] },
  { code: 'INVALID_REQUEST', all: [(evidence) => evidence.status !== undefined] },
  { code: 'SERVER', all: [/internal (?:server )?error|server error|service unavailable|bad gateway/] },
  { code: 'INVALID_REQUEST', all: [/invalid (?:param|request|argument)|参数/] },
];

/** The first rule that matches decides. */
export const RULES: readonly Rule[] = [
  ...GENERATION_RULES,
  ...MALFORMED_RULES,
  ...MONEY_RULES,
  ...ALLOWANCE_RULES,
  ...FILTER_RULES,
  ...CREDENTIAL_RULES,
  ...PLAN_RULES,
  ...LIMIT_RULES,
  ...WINDOW_RULES,
  ...CONTROL_RULES,
  ...SIGNAL_RULES,
  ...OUTAGE_RULES,
  ...ACCESS_RULES,
  ...STATUS_RULES,
];
