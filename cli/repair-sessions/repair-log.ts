import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Catalog, type RestoreOptions, restore } from './catalog.ts';
import type { Log } from './find-logs.ts';
import { decodeLog, encodeLog, readBytes } from './log-file.ts';
import { type Damage, mend } from './mend.ts';
import { publish } from './publish.ts';

export interface Outcome {
  path: string;
  /** dsh opens a `truncated` log, but without the rows from the first bad one on. */
  status: 'ok' | 'truncated' | 'repairable' | 'repaired' | 'refused' | 'skipped';
  reason?: string;
  /** The number of rows with each kind of damage. */
  damage?: Partial<Record<Damage, number>>;
  written?: string;
}

const AS_DSH_OPENS: RestoreOptions = { recovery: 'recoverable', validation: 'transformed' };
const EVERY_ROW: RestoreOptions = { recovery: 'strict', validation: 'transformed' };
const STRICTEST: RestoreOptions = { recovery: 'strict', validation: 'current' };

function refusalOf(catalog: Catalog, rows: readonly unknown[], options: RestoreOptions): string | undefined {
  try {
    restore(catalog, rows, options);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

async function examine(
  { path, version, extension }: Log,
  catalog: Catalog,
  apply: boolean,
): Promise<Outcome> {
  const original = await readBytes(path);
  const stored = decodeLog(original, extension);
  const reason = refusalOf(catalog, stored, EVERY_ROW);
  if (reason === undefined) return { path, status: 'ok' };

  // The loader may have frozen the rows that it saw.
  const rows = decodeLog(original, extension);
  const damage: Outcome['damage'] = {};
  for (const kind of rows.map(mend)) if (kind) damage[kind] = (damage[kind] ?? 0) + 1;
  // A log of the current format has no next generation to be written as.
  const canMend = version < catalog.currentVersion && Object.keys(damage).length > 0;
  const remaining = canMend ? refusalOf(catalog, rows, STRICTEST) : reason;
  if (remaining !== undefined) {
    const opens = refusalOf(catalog, stored, AS_DSH_OPENS) === undefined;
    return { path, status: opens ? 'truncated' : 'refused', reason: remaining };
  }
  if (!apply) return { path, status: 'repairable', reason, damage };

  const session = restore(catalog, rows, STRICTEST);
  const header = catalog.encodeCurrentHeader(session.header, session.inheritedEventCount);
  const events = session.events.map((event) => catalog.encodeCurrentEvent(event));
  const target = join(dirname(path), `session.v${catalog.currentVersion}${extension}`);
  await publish({
    source: path,
    original,
    target,
    bytes: encodeLog(header, events, extension),
    verify(written) {
      const readBack = restore(catalog, decodeLog(written, extension), STRICTEST);
      if (!isDeepStrictEqual(readBack.events, session.events))
        throw new Error('The new log read back differently.');
    },
  });
  return { path, status: 'repaired', damage, written: target };
}

/** Never throws, so that one bad log does not keep the others from being mended. */
export function repairLog(log: Log, catalog: Catalog, apply: boolean): Promise<Outcome> {
  return examine(log, catalog, apply).catch(({ message }: Error) => ({
    path: log.path,
    status: 'refused',
    reason: message,
  }));
}
