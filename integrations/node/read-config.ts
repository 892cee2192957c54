import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { ConfigError, type ParseOptions, parseConfig } from '../../src/config/index.ts';
import type { Config } from '../../src/config/types.ts';
import { parseYaml } from './yaml-source.ts';

const MAX_BYTES = 1024 * 1024;

const READ_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file',
  EISDIR: 'is a folder, not a file',
  EACCES: 'permission to read it is denied',
};

export type ReadOptions = Pick<ParseOptions, 'host'>;

export function fileOf(path: string | URL): string {
  return typeof path === 'string' && !path.startsWith('file://') ? path : fileURLToPath(path);
}

function fileError(file: string, message: string, cause?: unknown): ConfigError {
  return new ConfigError([{ path: [], message }], cause ? { file, cause } : { file });
}

/** Reads one byte past the limit at most, whatever the path leads to. */
export async function readText(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_BYTES })).catch(
    (error: NodeJS.ErrnoException) => {
      throw fileError(file, READ_FAULTS[error.code ?? ''] ?? `cannot be read (${error.code})`, error);
    },
  );
  if (bytes.length > MAX_BYTES) throw fileError(file, 'is larger than 1 MB');
  const text = new TextDecoder().decode(bytes);
  if (!isUtf8(bytes) || text.includes('\0')) throw fileError(file, 'is not UTF-8 text; save it as UTF-8');
  return text;
}

/** Undefined for a file that holds nothing but blanks and comments. */
export function configIn(text: string, file: string, options?: ReadOptions): Config | undefined {
  const { value, place } = parseYaml(text, file);
  return value === undefined
    ? undefined
    : parseConfig(value, { host: options?.host, source: { file, place } });
}

/** The config that an edit gives, or the reason to keep the last good one. */
export function editedConfig(text: string, file: string): Config | Error {
  try {
    return configIn(text, file) ?? fileError(file, 'is empty; write "chains: []" to remove every chain');
  } catch (error) {
    return error as Error;
  }
}

/** Reads and validates a YAML or JSON config file. */
export async function readConfig(path: string | URL, options?: ReadOptions): Promise<Config> {
  const file = fileOf(path);
  return configIn(await readText(file), file, options) ?? parseConfig({}, options);
}
