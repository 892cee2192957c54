import { randomUUID } from 'node:crypto';
import type { Context } from '@deepseek-ai/cordis';
import type { CommandId } from '@deepseek-ai/dsh-commands';
import type { Session } from '@deepseek-ai/dsh-session';
import type { Logger, SwitchEvent } from '../../src/index.ts';
import { callHook, singleLine } from '../../src/logger.ts';
import type { LiveConfig } from './config.ts';

export const COMMAND = 'fallbacks';
export const ROW_ID_PREFIX = 'fallchain-';
const TOAST_MS = 12_000;

export type Level = keyof Logger;

interface Toasts {
  show(text: string, options: { color?: 'warning' | 'error'; timeoutMs: number }): boolean;
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    'llm-fallbacks/switch'(event: SwitchEvent, sessionId: string | undefined): unknown;
    'llm-fallbacks/log'(level: Level, line: string, sessionId: string | undefined): unknown;
  }
}

export const loggerOf = (write: (level: Level, line: string) => void): Logger => ({
  debug: (line) => write('debug', line),
  info: (line) => write('info', line),
  warn: (line) => write('warn', line),
  error: (line) => write('error', line),
});

const oneLine = (lines: readonly string[]): string => `[fallchain] ${singleLine(lines.join(' '))}`;

/** Puts a line where the user looks, because dsh shows its own log nowhere. */
export class Announcer {
  readonly #ctx: Context;

  constructor(ctx: Context) {
    this.#ctx = ctx;
  }

  /** For other plugins only. */
  log(level: Level, line: string, sessionId?: string): void {
    callHook(() => this.#ctx.parallel('llm-fallbacks/log', level, line, sessionId));
  }

  /** A log line that belongs to no session. */
  say(level: Level, line: string): void {
    this.log(level, line);
    if (level !== 'debug' && !this.#toast(level, line)) console.error(line);
  }

  show(level: Level, lines: readonly string[], session: Session | undefined): void {
    const line = oneLine(lines);
    if (!this.#toast(level, line)) console.error(line);
    if (session) this.#addRow(level, lines, session);
  }

  /** Shows a session what was logged before it began, without writing it to stderr again. */
  remind(level: Level, lines: readonly string[], session: Session): void {
    this.#toast(level, oneLine(lines));
    this.#addRow(level, lines, session);
  }

  /** False unless dsh-tui is mounted, whose screen a line on stderr would tear. */
  #toast(level: Level, line: string): boolean {
    const toasts = this.#ctx.get('tuiToast') as Toasts | undefined;
    const color = level === 'info' ? undefined : level === 'error' ? 'error' : 'warning';
    return callHook(() => toasts?.show(line, { color, timeoutMs: TOAST_MS })) !== undefined;
  }

  /** A command's result is the one row that the web chat shows, the model never sees and any dsh can load. */
  #addRow(level: Level, lines: readonly string[], session: Session): void {
    const commandId = `${ROW_ID_PREFIX}${randomUUID()}` as CommandId;
    // The chat cuts a row off at its width, and lets the reader open only one that has a line break.
    const text = lines.map((line) => `${singleLine(line)}\n`).join('');
    callHook(() => {
      session.append('command/run', { commandId, name: COMMAND, source: { kind: 'user' } });
      session.append('command/done', { commandId, kind: level === 'error' ? 'error' : 'success', text });
    });
  }
}

/** A refusal says what follows from it and then its cause, and a narrow row must show the cause. */
export function problemLines(problem: string): string[] {
  const [, outcome, cause] =
    /^(.+?\.) (?:Invalid fallchain config: (?:fallbacks\.)?)?(.+)$/s.exec(problem) ?? [];
  return outcome && cause ? [cause, outcome] : [problem];
}

/**
 * Settings load before any session exists. So each session that a person is in hears of a refusal once, and the
 * first of them hears of each warning.
 */
export function remindOfSettings(ctx: Context, config: LiveConfig, announcer: Announcer): void {
  const told = new WeakMap<Session, string | undefined>();
  let warned: readonly string[] = [];
  const remind = (session: Session): void => {
    if (session.header.origin === 'subagent') return;
    const { problem, written } = config;
    if (problem && told.get(session) !== problem) announcer.remind('error', problemLines(problem), session);
    told.set(session, problem);
    const news = written.warnings.filter((warning) => !warned.includes(warning));
    if (news.length > 0) announcer.remind('warn', news, session);
    warned = written.warnings;
  };
  ctx.on(
    'agent/pre-step',
    ({ agent }, next) => {
      remind(agent.session);
      return next();
    },
    { global: true },
  );
  // The check against dsh's catalog starts with a turn, and may end after its first step has begun.
  ctx.on('agent/turn-stopping', ({ agent }) => remind(agent.session), { global: true });
}
