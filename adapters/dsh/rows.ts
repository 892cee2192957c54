/** The words of the chat's rows. A narrow row shows only its start, so each begins with the reason. */
import type { Session } from '@deepseek-ai/dsh-session';
import type { BenchedRoute, FailureCode, SwitchEvent } from '../../src/index.ts';
import { ROW_ID_PREFIX } from './announce.ts';
import { ownEvents } from './compat.ts';

export interface RecentSwitch extends Pick<SwitchEvent, 'chain' | 'from' | 'to' | 'code'> {
  /** Epoch milliseconds. */
  at: number;
  status?: number | undefined;
}

/** Why a route gave no answer. `reason` replaces the code's usual words. */
export interface Cause extends Pick<RecentSwitch, 'code' | 'status'> {
  reason?: string | undefined;
}

const REASONS: Record<FailureCode, string> = {
  AUTH: 'Bad or missing key',
  QUOTA: 'Out of quota',
  MODEL_NOT_FOUND: 'Unknown model',
  RATE_LIMIT: 'Rate limit',
  SERVER: 'Server error',
  TIMEOUT: 'No response',
  TRANSPORT: 'Broken connection',
  CONTEXT_WINDOW_EXCEEDED: 'Prompt too long',
  EMPTY_RESPONSE: 'Empty answer',
  UNSUPPORTED_REASONING_EFFORT: 'Effort not supported',
  INVALID_REQUEST: 'Request refused',
  INVALID_OUTPUT: 'Unusable answer',
  CONTENT_FILTER: 'Content filter',
  UNKNOWN: 'Unknown error',
};

export const reasonOf = ({ code, reason }: Cause): string => reason ?? REASONS[code];
export const clockTime = (at: number): string => new Date(at).toTimeString().slice(0, 8);
const describeCode = ({ code, status }: Cause): string => (status ? `${code}, HTTP ${status}` : code);

/** Session logs keep this form, and `loggedSwitches` reads it back. */
export const describeSwitch = (change: RecentSwitch): string =>
  `${change.from} -> ${change.to} (${describeCode(change)})`;
const SWITCH = /chain (.+?)(?:, role \S+)?: ([^\s/]+\/.+?) -> (.+?) \(([A-Z_]+)(?:, HTTP (\d+))?/i;
const RETURN = /^Back on (.+), the first model/;

/** When a route that has failed gets calls again. `isProbed`: it must answer a probe first. */
export function describeReturn(bench: BenchedRoute | undefined, isProbed: boolean): string {
  if (bench?.until === Infinity) return 'out for the rest of this session';
  const waitMs = (bench?.until ?? 0) - Date.now();
  const when = bench && waitMs > 0 && `${clockTime(bench.until)} (in ${Math.ceil(waitMs / 1000)} s)`;
  if (bench && isProbed)
    return `out until it answers a check, next ${when ? `from ${when}` : 'with the next request'}`;
  return when ? `out until ${when}` : 'tried again with the next request';
}

export const backupRow = (change: RecentSwitch & Cause, role: string | undefined, back: string): string[] => [
  `${reasonOf(change)}: ${change.to} answers in place of ${change.from}.`,
  `Chain ${change.chain}${role ? `, role ${role}` : ''}: ${describeSwitch(change)}.`,
  `${change.from} is ${back}.`,
];

export const returnRow = (route: string, chain: string): string[] => [
  `Back on ${route}, the first model of the chain ${chain}.`,
];

export function noAnswerRow(chain: string, causes: ReadonlyMap<string, Cause>): string[] {
  const reasons = [...new Set([...causes.values()].map(reasonOf))];
  return [
    `${reasons.join(', ')}: no model of the chain ${chain} answered.`,
    ...[...causes].map(([route, cause]) => `${route}: ${reasonOf(cause)} (${describeCode(cause)}).`),
  ];
}

/** What a session's rows have told: its switches, oldest first, and those that no return has followed. */
export function loggedSwitches(session: Session): { all: RecentSwitch[]; open: Map<string, RecentSwitch> } {
  const all: RecentSwitch[] = [];
  const open = new Map<string, RecentSwitch>();
  for (const event of ownEvents(session)) {
    if (event.type !== 'command/done' || !event.data.commandId.startsWith(ROW_ID_PREFIX)) continue;
    const { text = '' } = event.data;
    open.delete(RETURN.exec(text)?.[1] ?? '');
    const [, chain, from, to, code = '', status] = SWITCH.exec(text) ?? [];
    if (!chain || !from || !to || !Object.hasOwn(REASONS, code)) continue;
    const change = {
      at: event.time,
      chain,
      from,
      to,
      code: code as FailureCode,
      status: Number(status) || undefined,
    };
    all.push(change);
    open.set(from, change);
  }
  return { all, open };
}
