import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import { createUserMessage } from '@deepseek-ai/dsh-llm';
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session';
import type {} from '@deepseek-ai/dsh-system-prompt';
import { resolveRole } from '../../src/index.ts';
import { noticeSource, noticeSummary, ownEvents } from './compat.ts';
import type { LiveConfig } from './config.ts';
import type { Sessions } from './sessions.ts';

declare module '@deepseek-ai/dsh-agent' {
  interface AgentOptions {
    /** Marks a child that was routed at its dispatch, and carries its role. dsh does not store it. */
    fallchain?: { role: string | undefined };
  }
}

/** dsh-llm-fallbacks may add a remark after the role. */
const NOTICE = /^\[role: ([^\]]+)\]/;
const PERSONA_VARIABLE = 'fallchain_persona';
/** Right after the deployment's own persona, which has order 0. */
const PERSONA_ORDER = 1;

/** The role that the event names, if it is our notice. */
export function noticedRole(event: SessionEvent): string | undefined {
  const summary = event.type === 'user/message' && noticeSummary(event.data.source);
  return summary ? NOTICE.exec(summary)?.[1] : undefined;
}

/** The notice is also how a child that is resumed in another process gets its role back. */
const loggedRole = (session: Session): string | undefined =>
  ownEvents(session).map(noticedRole).find(Boolean);

/** A section's text is a template, so the persona goes in as a variable and keeps its braces. */
function addPersona({ ctx }: Agent, persona: string): void {
  ctx.systemPrompt.variable(PERSONA_VARIABLE, () => persona);
  ctx.systemPrompt.section({ name: 'fallchain:role', order: PERSONA_ORDER, text: `{{${PERSONA_VARIABLE}}}` });
}

function addNotice({ ctx, session }: Agent, role: string): void {
  const text = `[role: ${role}]`;
  const stop = ctx.on('agent/pre-step', async ({ agent }, next) => {
    const decision = await next();
    if (agent.session !== session) return decision;
    // A step can be cancelled before its messages are logged, so only the log says that it is done.
    if (loggedRole(session)) stop();
    else if (decision.kind === 'enter' && decision.messages.length > 0) {
      const source = noticeSource(session, text);
      const notice = createUserMessage({ content: [{ type: 'text', text }], source });
      return { ...decision, messages: [...decision.messages, notice] };
    }
    return decision;
  });
}

/** Gives a child with a role its persona, and one notice that names the role. */
export function applyRoles(ctx: Context, config: LiveConfig, sessions: Sessions): void {
  const apply = ({ agent }: { agent: Agent }): void => {
    if (!config.active || agent.session.header.origin !== 'subagent') return;
    const role = agent.options.fallchain?.role ?? loggedRole(agent.session);
    if (!role) return;
    sessions.of(agent.id).role = role;
    const persona = resolveRole(config.current, { role })?.persona;
    if (persona) addPersona(agent, persona);
    addNotice(agent, role);
  };
  ctx.on('agent/created', apply, { global: true });
}
