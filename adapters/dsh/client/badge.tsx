import type { ReactNode } from 'react';
import type { Badge as Projected } from '../projection.ts';
import type { Translate } from './text/en.ts';

interface HostProps {
  sessionId: string;
  useSessions<T>(select: (list: { byId?: Record<string, { origin?: string } | undefined> }) => T): T;
  /** The server half folds each session's log into this, since a browser holds only the log's last page. */
  useProjection(key: 'fallchain'): Projected | undefined;
}

const noHook = (): undefined => undefined;

/** A child session's role, and the model that last answered it. On a host that lacks a hook, there is none. */
export function Badge(props: Partial<HostProps> & { t: Translate }): ReactNode {
  const { t, sessionId = '', useSessions, useProjection } = props;
  const isChild = (useSessions ?? noHook)(({ byId }) => byId?.[sessionId]?.origin === 'subagent');
  const { role, model } = (useProjection ?? noHook)('fallchain') ?? {};
  if (!isChild || !(role || model)) return null;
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
