import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readConfig } from '../../integrations/node/read-config.ts';
import { routeName } from '../../src/config/entries.ts';
import { ConfigError, parseConfig } from '../../src/config/index.ts';

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'fallchain-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function tempFile(content) {
  const file = join(tempFolder(), 'fallbacks.yaml');
  writeFileSync(file, content);
  return file;
}

export const load = (content, options?) => readConfig(tempFile(content), options);

export const names = (entries) => entries.map(routeName);

export const withEntries = (...entries) => ({ chains: [{ id: 'Auto', entries }] });

export function refusalOf(input, parse: (input: unknown) => unknown = parseConfig): ConfigError {
  try {
    parse(input);
  } catch (error) {
    if (error instanceof ConfigError) return error;
    throw error;
  }
  throw new Error('The input was accepted.');
}

export function fileRefusalOf(content): Promise<ConfigError> {
  return load(content).then(
    () => Promise.reject(new Error('The file was accepted.')),
    (error) => (error instanceof ConfigError ? error : Promise.reject(error)),
  );
}
