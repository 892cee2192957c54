import type { ReactNode } from 'react';
import type { Finding } from '../draft/finding.ts';
import { isWithin, type Path } from '../draft/tree.ts';
import { explain } from '../text/explain.ts';
import { useEditor } from './context.ts';

/** The findings about the value at `at` and, unless `exact`, about all inside it. */
export function useFindings(at: Path, exact = false): Finding[] {
  return useEditor().findings.filter(
    ({ path }) => isWithin(path, at) && (!exact || path.length === at.length),
  );
}

export function Findings({ at, exact, id }: { at: Path; exact?: boolean; id?: string }): ReactNode {
  const { t } = useEditor();
  const findings = useFindings(at, exact);
  if (findings.length === 0) return null;
  return (
    <p id={id} className={findings.some(({ blocksSave }) => blocksSave) ? 'fc-error' : 'fc-warning'}>
      {findings.map((finding) => explain(finding, t)).join('\n')}
    </p>
  );
}

/** Marks a tab or a closed group that hides an error. */
export function ErrorDot({ within }: { within: readonly Path[] }): ReactNode {
  const { findings, t } = useEditor();
  const hasError = findings.some(
    ({ path, blocksSave }) => blocksSave && within.some((at) => isWithin(path, at)),
  );
  return hasError && <span className="fc-dot" role="img" aria-label={t('hasErrors')} />;
}
