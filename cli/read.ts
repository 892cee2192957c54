import { DSH_RULES } from '../adapters/dsh/rules.ts';
import { readConfig } from '../integrations/node/read-config.ts';
import type { Config } from '../src/config/types.ts';

export interface HostOption {
  host?: 'library' | 'dsh';
}

/** A config file as the host of `--host` reads it. */
export const readFor = (file: string, { host }: HostOption): Promise<Config> =>
  readConfig(file, host === 'dsh' ? { host: DSH_RULES } : {});
