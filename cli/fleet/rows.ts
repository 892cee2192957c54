import type { FailedEntry } from '../../integrations/redis/inspect.ts';
import { systemClock, wallTime } from '../../src/clock.ts';
import { isDrain } from '../../src/health/drain.ts';
import { isStale, waitedAsTold } from '../../src/health/health.ts';
import { type Block, type Span, styled } from '../output.ts';

export interface Row {
  route: string;
  routeId: string;
  scope: string;
  /** `due`: the next call goes to the route, and a success clears it. */
  state: 'benched' | 'due' | 'drained';
  code: string;
  strikes: number;
  /** The end of a drain, or when a benched route is next tried. */
  until: string;
  remainingMs: number;
}

export const isoTimeOf = (time: number): string => new Date(wallTime(systemClock, time)).toISOString();

/** Redis does not hold the fleet's policy, so this reads a record as the default, `adaptive`, does. */
function stateOf({ scope, routeId, failure }: FailedEntry, now: number): Row['state'] {
  const record = { ...failure, scope, routeId };
  if (isDrain(record)) return 'drained';
  const awaitsProbe = !waitedAsTold(record) && !isStale(record, undefined, now);
  return now < record.until || awaitsProbe ? 'benched' : 'due';
}

/** Leaves out drains that are over and failures that benched nothing. The longest bench comes first. */
export function rowsOf(entries: readonly FailedEntry[], tenant: string | undefined): Row[] {
  const now = systemClock.now();
  return entries
    .filter((entry) => entry.failure.until > (isDrain(entry) ? now : 0))
    .sort((a, b) => b.failure.until - a.failure.until)
    .map((entry) => {
      const { route, code, strikes, until } = entry.failure;
      const state = stateOf(entry, now);
      return {
        route,
        routeId: entry.routeId,
        scope: entry.scope && (tenant ?? entry.scope),
        state,
        code: state === 'drained' ? 'DRAINED' : code,
        strikes,
        until: isoTimeOf(until),
        remainingMs: Math.max(until - now, 0),
      };
    });
}

export function durationOf(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  if (seconds < 120) return `${seconds} s`;
  return seconds < 7_200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3_600)} h`;
}

function describe({ state, remainingMs }: Row): Span {
  if (state === 'due') return styled('yellow', 'due to be tried');
  if (state === 'drained') return styled('yellow', `drained for ${durationOf(remainingMs)}`);
  return styled(
    'red',
    remainingMs > 0 ? `benched, next try in ${durationOf(remainingMs)}` : 'benched until a probe answers',
  );
}

export const tableOf = (rows: readonly Row[]): Block => ({
  head: ['Route', 'Scope', 'Code', 'Strikes', 'State'],
  rows: rows.map((row) => [
    row.route,
    row.scope,
    row.code,
    row.state === 'drained' ? '' : `${row.strikes}`,
    describe(row),
  ]),
});
