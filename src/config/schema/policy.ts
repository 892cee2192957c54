import { FAILURE_CODES } from '../../classify/types.ts';
import { folded } from '../near-miss.ts';
import { converted, noted } from './schema.ts';
import { listOf, optional, section, type Written } from './structure.ts';
import { flag, hedgeDelay, milliseconds, name, oneOf, textOr, timeLimit, wholeNumber } from './values.ts';

export const TRIGGER_CODES: readonly string[] = ['ALL', ...FAILURE_CODES];
const CODE_BY_SPELLING = new Map(TRIGGER_CODES.map((code) => [folded(code), code]));

function codesIn(written: string): string[] {
  return written.split(',').flatMap((part) => {
    return CODE_BY_SPELLING.get(folded(part)) ?? part.toUpperCase().split(/\s/).filter(Boolean);
  });
}

const code = noted(textOr('must be a failure code, such as RATE_LIMIT, or an HTTP status'), {
  type: ['string', 'integer'],
});

const triggerCodes = converted(listOf(code), (codes) => [...new Set(codes.flatMap(codesIn))]);

export const timeLimitShape = {
  firstOutputTimeoutMs: optional(
    timeLimit,
    'Aborts an attempt that has produced no output after this long. Off by default.',
  ),
  idleTimeoutMs: optional(
    timeLimit,
    'Aborts a stream that is silent for this long between chunks. Off by default.',
  ),
  hedgeAfterMs: optional(
    hedgeDelay,
    'Starts the next route beside an attempt that has been silent for this long. "auto", the default, learns it.',
  ),
};

export const policyShape = {
  triggerCodes: optional(
    triggerCodes,
    'The failure codes or HTTP statuses that switch to the next route, or "all".',
  ),
  cooldownMs: optional(milliseconds, 'How long a failed route stays benched. 300000 by default.'),
  recovery: optional(oneOf('timer', 'half-open', 'adaptive'), 'How a benched route comes back.'),
  revertPolicy: optional(
    oneOf('cooldown-expiry', 'never'),
    '"never" keeps a benched route last for the life of its scope.',
  ),
  maxSwitchesPerStep: optional(
    wholeNumber(0),
    'A request tries at most this many routes plus one. By default it may try each route once.',
  ),
  ...timeLimitShape,
  deadlineMs: optional(
    timeLimit,
    'Bounds a whole call, and starts backups in time to meet it. Off by default.',
  ),
  resume: optional(flag, 'The next route finishes a stream that broke off. True by default; unused on dsh.'),
  sharedHeaders: optional(
    converted(listOf(name), (names) => names.map((header) => header.toLowerCase())),
    'Per-call headers and query parameters that may go to every route.',
  ),
  retries: optional(
    wholeNumber(0),
    'Further tries on the same route after SERVER, TRANSPORT or RATE_LIMIT. 0 by default.',
  ),
  commit: optional(
    oneOf('first-output', 'complete'),
    '"complete" holds a stream back until it has ended well.',
  ),
  fitHistory: optional(
    flag,
    'Fits the turns that other routes wrote to the route being tried. True by default; unused on dsh.',
  ),
  presets: optional(oneOf('bundled', 'none'), '"none" leaves out the bundled roles.'),
  requireOfficialTail: optional(
    flag,
    'On dsh, each chain must end in a DeepSeek model. True by default there.',
  ),
};

export const policySchema = section(policyShape);
export type WrittenPolicy = Written<typeof policyShape>;
