import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { CommandError, EXIT } from '../failure.ts';
import { counted, type Line, type Report, styled, warningLine } from '../output.ts';
import { loadCatalogs } from './catalog.ts';
import { type Found, findLogs } from './find-logs.ts';
import { hasZstd } from './log-file.ts';
import { type Outcome, repairLog } from './repair-log.ts';

interface Options {
  apply?: boolean;
  root?: string;
  catalog?: string;
}

const LOADS: readonly Outcome['status'][] = ['ok', 'repaired', 'truncated'];

function findOrRefuse(root: string): Found {
  try {
    return findLogs(root);
  } catch (error) {
    throw new CommandError('USAGE', `Cannot read ${root}: ${(error as NodeJS.ErrnoException).code}.`);
  }
}

function describe({ path, status, damage, reason }: Outcome, root: string): Line {
  const detail = damage ? Object.keys(damage).join(', ') : reason;
  return [styled(status === 'repaired' ? 'green' : 'yellow', status), ` ${relative(root, path)}: ${detail}`];
}

function summarize(logs: readonly Outcome[], root: string): Line[] {
  const byStatus = Map.groupBy(logs, ({ status }) => status);
  const counts = [...byStatus].map(([status, all]) => `, ${all.length} ${status}`).join('');
  const total = `${counted(logs.length, 'log')} in ${root}${counts}.`;
  return byStatus.has('repairable') ? [total, 'Nothing was written. Stop dsh, then add --apply.'] : [total];
}

export async function repairSessions(options: Options): Promise<Report> {
  if (!hasZstd) throw new CommandError('USAGE', 'Reading session logs needs Node 22.15 or later.');
  const home = process.env.DSH_HOME || join(homedir(), '.dsh');
  const root = resolve(options.root ?? join(home, 'sessions'));
  const found = findOrRefuse(root);
  const catalogs = await loadCatalogs(options.catalog, home);
  const logs: Outcome[] = found.skipped.map((skipped) => ({ ...skipped, status: 'skipped' }));
  for (const log of found.logs)
    logs.push(await repairLog(log, catalogs.forVersion(log.version), options.apply === true));
  const notable = logs.filter(({ status }) => status !== 'ok');
  return {
    exitCode: logs.every(({ status }) => LOADS.includes(status)) ? EXIT.ok : EXIT.failed,
    data: { root, catalog: catalogs.path, logs, leftovers: found.leftovers },
    blocks: [...notable.map((log) => describe(log, root)), ...summarize(logs, root)],
    remarks: found.leftovers.map((path) =>
      warningLine(`An interrupted run left ${path}, which you can delete.`),
    ),
  };
}
