import { CommanderError } from 'commander';
import { ConfigError } from '../src/config/index.ts';
import { FallchainError } from '../src/errors.ts';
import { type Report, styled } from './output.ts';

export const EXIT = { ok: 0, failed: 1, cannotRun: 2 } as const;

/** The command could not do its work, for a reason that the message names. */
export class CommandError extends Error {
  readonly code: 'USAGE' | 'CANNOT_WRITE' | 'NO_REDIS_CLIENT' | 'REDIS_UNAVAILABLE';

  constructor(code: CommandError['code'], message: string) {
    super(message);
    this.code = code;
  }
}

/** A URL in the wrong place is quoted back by the message about it, and may hold a password. */
const withoutUrls = (text: string): string => text.replace(/(?<=\w:\/\/)\S*[^\s'.,:]/g, '…');

function report(exitCode: number, code: string, text: string, details?: object): Report {
  const message = withoutUrls(text);
  const [first = '', ...rest] = message.split('\n');
  return {
    exitCode,
    data: { error: { code, message, ...details } },
    blocks: [],
    remarks: [[styled('red', 'error: '), first], ...rest],
  };
}

/** Rethrows an unexpected error, since that is a bug. */
export function reportOfError(error: unknown): Report {
  if (error instanceof CommanderError)
    return report(EXIT.cannotRun, 'USAGE', error.message.replace(/^error: /, ''));
  if (error instanceof CommandError) return report(EXIT.cannotRun, error.code, error.message);
  if (!FallchainError.isInstance(error)) throw error;
  const details = error instanceof ConfigError ? { problems: error.problems } : undefined;
  return report(EXIT.failed, error.code, error.message, details);
}
