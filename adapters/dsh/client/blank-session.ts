import type { ClientContext } from './host-types.ts';

interface SessionScope {
  get(name: 'conversation'): { input: { for(scope: SessionScope): Composer } } | undefined;
}

interface Composer {
  notify(level: 'info' | 'error', text: string): void;
}

interface Sessions {
  list: { getSnapshot(): { byId: Record<string, { blank?: boolean } | undefined> } };
  scope(id: string): SessionScope | undefined;
}

interface CommandHost {
  get(name: 'sessions'): Sessions | undefined;
  on(
    event: 'command/executed',
    listener: (sessionId: string, name: string, result: { kind: string; text?: string }) => void,
  ): unknown;
}

/** dsh shows no rows until a session's first message, so `/fallbacks` answers above the composer until then. */
export function answerInBlankSessions(ctx: ClientContext): void {
  const host = ctx as unknown as CommandHost;
  host.on('command/executed', (sessionId, name, { kind, text }) => {
    const sessions = host.get('sessions');
    if (name !== 'fallbacks' || !text || !sessions?.list.getSnapshot().byId[sessionId]?.blank) return;
    const scope = sessions.scope(sessionId);
    const composer = scope?.get('conversation')?.input.for(scope);
    composer?.notify(kind === 'error' ? 'error' : 'info', text.replace(/\n\s*/g, ' · '));
  });
}
