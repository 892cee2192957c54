import type { Context } from '@deepseek-ai/cordis';
import type { SessionEvent } from '@deepseek-ai/dsh-session';
import type {} from '@deepseek-ai/dsh-session-projection';
import * as z from 'zod';
import { noticedRole } from './child-role.ts';
import { PLUGIN, projectionShape } from './compat.ts';
import { answeredBy } from './replay.ts';

const badgeSchema = z.object({ role: z.string().nullable(), model: z.string().nullable() });

/** A session's role, and the `provider/model` that gave its last answer. */
export type Badge = z.infer<typeof badgeSchema>;

declare module '@deepseek-ai/dsh-session-projection/types' {
  interface SessionProjectionMap {
    fallchain: Badge;
    fallbacksSubagentRole: string | null;
  }
}

const BLANK: Badge = { role: null, model: null };

/** dsh tells the browser of every new object, so an event that changes nothing returns the same one. */
function afterEvent(badge: Badge, event: SessionEvent): Badge {
  // A forked child's log begins with its parent's, and this event marks where its own starts.
  if (event.type === 'subagent/descriptor') return BLANK;
  const role = noticedRole(event);
  if (role) return { ...badge, role };
  if (event.type !== 'assistant/message') return badge;
  const model = answeredBy(event.data.message) ?? badge.model;
  return model === badge.model ? badge : { ...badge, model };
}

const roleStateSchema = z.object({ role: z.string() }).nullable();
type RoleState = z.infer<typeof roleStateSchema>;

function roleAfterEvent(state: RoleState, event: SessionEvent): RoleState {
  if (event.type === 'subagent/descriptor') return null;
  const role = noticedRole(event);
  return role ? { role } : state;
}

/** Feeds the web header's badge, since a browser holds only the last page of a log. */
export function projectBadge(ctx: Context): void {
  ctx.inject(['sessionProjections'], ({ sessionProjections }) => {
    sessionProjections.register({
      key: PLUGIN,
      stateVersion: 1,
      init: () => BLANK,
      apply: afterEvent,
      ...projectionShape(badgeSchema, badgeSchema, (badge: Badge) => badge),
    });
    // The companions of dsh-llm-fallbacks read this key, and dsh may have cached its state in this shape.
    sessionProjections.register({
      key: 'fallbacksSubagentRole',
      stateVersion: 1,
      init: (): RoleState => null,
      apply: roleAfterEvent,
      ...projectionShape(roleStateSchema, z.string().nullable(), (state: RoleState) => state?.role ?? null),
    });
  });
}
