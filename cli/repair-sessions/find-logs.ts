import { type Dirent, readdirSync } from 'node:fs';
import { join } from 'node:path';

const GENERATION = /^session(?:\.v([1-9]\d{0,5}))?(\.jsonl(?:\.zstd)?)$/;
export const TEMPORARY_PREFIX = 'session.repair.';
/** Sessions are at `<root>/<namespace>/<id>`. */
const SESSION_DEPTH = 2;

/** The newest generation of a session, which is the one that dsh opens. */
export interface Log {
  path: string;
  version: number;
  extension: string;
}

export interface Found {
  logs: Log[];
  skipped: { path: string; reason: string }[];
  /** Temporary files of runs that were killed. */
  leftovers: string[];
}

function addSession(folder: string, entries: readonly Dirent[], found: Found): void {
  let newest: (Log & { isFile: boolean }) | undefined;
  for (const entry of entries) {
    const path = join(folder, entry.name);
    if (entry.name.startsWith(TEMPORARY_PREFIX)) found.leftovers.push(path);
    const [, version = 0, extension] = GENERATION.exec(entry.name) ?? [];
    if (extension && Number(version) > (newest?.version ?? -1))
      newest = { path, version: Number(version), extension, isFile: entry.isFile() };
  }
  if (newest?.isFile) found.logs.push(newest);
  else if (newest) found.skipped.push({ path: newest.path, reason: 'It is not a regular file.' });
}

/** Throws if the root cannot be read. Follows no link below it. */
export function findLogs(root: string): Found {
  const found: Found = { logs: [], skipped: [], leftovers: [] };

  function visit(folder: string, depth: number): void {
    const entries = readdirSync(folder, { withFileTypes: true });
    addSession(folder, entries, found);
    if (depth === SESSION_DEPTH) return;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isSymbolicLink()) found.skipped.push({ path, reason: 'Links are not followed.' });
      try {
        if (entry.isDirectory()) visit(path, depth + 1);
      } catch (error) {
        found.skipped.push({ path, reason: (error as Error).message });
      }
    }
  }

  visit(root, 0);
  return found;
}
