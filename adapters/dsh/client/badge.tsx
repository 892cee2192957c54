import type { ReactNode } from 'react';
import type { Badge as Projected } from '../projection.ts';
import type { Translate } from './text/en.ts';

interface Seats {
  useSession<T>(select: (session: { subagent?: unknown } | undefined) => T): T;
  /** The server half folds each session's log into this, since a browser holds only the log's last page. */
  useProjection(key: 'fallchain'): Projected | undefined;
}

const noSeat = (): undefined => undefined;

/** A child session's role, and the model that last answered it. A host that lacks a seat shows less. */
export function Badge({ t, useSession, useProjection }: Partial<Seats> & { t: Translate }): ReactNode {
  const isChild = (useSession ?? noSeat)((session) => Boolean(session?.subagent));
  const { role, model } = (useProjection ?? noSeat)('fallchain') ?? {};
  // Only a child has a role.
  if (!role && !(isChild && model)) return null;
  const title = [role && t('badgeRole', { role }), model && t('badgeModel', { model })]
    .filter(Boolean)
    .join('\n');
  return (
    <span className="fc-badge" role="note" title={title} aria-label={title}>
      {role && <b>{role}</b>}
      {model && <span>{model}</span>}
    </span>
  );
}
