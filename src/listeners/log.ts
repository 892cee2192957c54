import { describeCandidates } from '../chains/route-list.ts';
import type { AttemptRecord, CallEvent, Candidate } from '../events.ts';
import type { Logger } from '../logger.ts';

// Lines are made of route names and codes alone: a provider's message may quote a key or a prompt.

const LONGEST_NAME = 64;

const describeFailure = ({ code, status }: Pick<AttemptRecord, 'code' | 'status'>): string =>
  `${code ?? 'cancelled'}${status === undefined ? '' : `, HTTP ${status}`}`;

const list = (candidates: readonly Candidate[]): string => `candidates: ${describeCandidates(candidates)}`;

export function logLineOf(event: CallEvent): { level: keyof Logger; text: string } | undefined {
  switch (event.type) {
    case 'skip':
      return {
        level: 'warn',
        text: `starting on ${event.to} instead of ${event.from}; ${list(event.candidates)}`,
      };
    case 'switch': {
      const { from, to, retryAfterMs, resumed, candidates } = event;
      const hint = retryAfterMs === undefined ? '' : `, retry after ${retryAfterMs} ms`;
      const purpose = resumed ? ', to finish its answer' : '';
      return {
        level: 'warn',
        text: `${from} -> ${to} (${describeFailure(event)}${hint})${purpose}; ${list(candidates)}`,
      };
    }
    case 'hedge':
      return {
        level: 'debug',
        text: `${event.from} has been silent for ${event.afterMs} ms; starting ${event.to} beside it`,
      };
    case 'repair':
      return { level: 'info', text: `${event.route} refused the request; trying it again, ${event.change}` };
    case 'retry':
      return {
        level: 'info',
        text: `${event.route} failed (${describeFailure(event)}); trying it again in ${event.delayMs} ms`,
      };
    case 'recovery':
      return { level: 'debug', text: `${event.route} is back` };
    case 'withheld': {
      const names = event.names.map((name) => name.slice(0, LONGEST_NAME)).join(', ');
      return {
        level: 'info',
        text: `not sending ${names} to ${event.route}, which is at another origin; list in sharedHeaders what may go there`,
      };
    }
    case 'exhausted': {
      const tried = event.attempts
        .map((attempt) => `${attempt.route} (${describeFailure(attempt)})`)
        .join(', ');
      return { level: 'error', text: `no route answered; tried ${tried}; ${list(event.candidates)}` };
    }
    default:
      return undefined;
  }
}
