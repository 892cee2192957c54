import { existsSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CommandError } from '../failure.ts';

const PACKAGE = '@deepseek-ai/dsh-session-format-catalog';
/** The first format whose loader refuses the logs that are mended here. */
const OLDEST_FORMAT = 3;

export interface Session {
  header: object;
  inheritedEventCount: number;
  events: readonly object[];
}

export interface RestoreOptions {
  recovery: 'strict' | 'recoverable';
  validation: 'transformed' | 'current';
}

/** The part of dsh's format catalog that is used here. */
export interface Catalog {
  currentVersion: number;
  createRestore(
    header: unknown,
    options: RestoreOptions,
  ): { decodeRow(row: unknown): void; finish(): Session };
  encodeCurrentHeader(header: object, inheritedEventCount: number): object;
  encodeCurrentEvent(event: object): object;
}

export interface Catalogs {
  path: string;
  forVersion(version: number): Catalog;
}

/** Looks where Node would from this file or folder, and then where pnpm keeps indirect dependencies. */
function resolveFrom(start: string): string | undefined {
  if (!existsSync(start)) return undefined;
  const require = createRequire(join(realpathSync(start), 'index.js'));
  const pnpmFolders = (require.resolve.paths(PACKAGE) ?? []).map((folder) => join(folder, '.pnpm'));
  for (const options of [undefined, { paths: pnpmFolders.filter(existsSync) }]) {
    try {
      return require.resolve(PACKAGE, options);
    } catch {
      // Not installed there.
    }
  }
  return undefined;
}

function locate(given: string | undefined, home: string): string | undefined {
  if (given !== undefined)
    return statSync(given, { throwIfNoEntry: false })?.isFile() ? resolve(given) : resolveFrom(given);
  const commands = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'dsh'));
  return [commands.find(existsSync), join(home, 'profiles')]
    .map((start) => start && resolveFrom(start))
    .find(Boolean);
}

/** Loads the catalog of the user's own dsh, since only that says what their dsh opens. */
export async function loadCatalogs(given: string | undefined, home: string): Promise<Catalogs> {
  const path = locate(given, home);
  if (!path) {
    const advice = 'Give --catalog the folder of dsh 0.1.5 or later.';
    throw new CommandError(
      'USAGE',
      `Cannot find ${PACKAGE} ${given ? `in ${given}` : 'beside dsh'}. ${advice}`,
    );
  }
  const exported = await import(pathToFileURL(path).href).catch((error: Error) => {
    throw new CommandError('USAGE', `Cannot load ${path}: ${error.message}`);
  });
  const current: Catalog | undefined = exported.sessionFormatCatalog;
  if (typeof current?.createRestore !== 'function' || !(current.currentVersion >= OLDEST_FORMAT))
    throw new CommandError('USAGE', `${path} is not the format catalog of dsh 0.1.5 or later.`);
  // From dsh 0.2.1 the older formats have a catalog of their own.
  const historical: Catalog = exported.historicalSessionFormatCatalog ?? current;
  return { path, forVersion: (version) => (version <= historical.currentVersion ? historical : current) };
}

/** Throws what dsh's loader would. The first row is the header. */
export function restore(catalog: Catalog, rows: readonly unknown[], options: RestoreOptions): Session {
  const restoring = catalog.createRestore(rows[0], options);
  for (const row of rows.slice(1)) restoring.decodeRow(row);
  return restoring.finish();
}
