import { resolve } from 'node:path';
import { ConfigError, parseConfig } from '../../src/config/index.ts';
import { Fallbacks } from '../../src/fallbacks.ts';
import { type RuntimeOptions, splitOptions } from '../../src/options.ts';
import { configIn, fileOf, readText } from './read-config.ts';
import { watchConfig } from './watch-config.ts';

export { type ReadOptions, readConfig } from './read-config.ts';

export interface LoadOptions extends RuntimeOptions {
  /** Applies edits to the file while the program runs. A bad edit keeps the last good config. */
  watch?: boolean;
}

/** Creates fallbacks from a YAML or JSON config file. */
export async function loadFallbacks(
  path: string | URL,
  { watch, ...options }: LoadOptions = {},
): Promise<Fallbacks> {
  const { runtime, settings } = splitOptions(options);
  const message = 'is no option of loadFallbacks; config keys belong in the file';
  const strays = Object.keys(settings).map((key) => ({ path: [key], message }));
  if (strays.length > 0) throw new ConfigError(strays);
  const file = fileOf(path);
  const watched = resolve(file);
  const text = await readText(file);
  const fallbacks = new Fallbacks(configIn(text, file) ?? parseConfig({}), runtime);
  if (watch) {
    const stop = watchConfig(watched, text, {
      onConfig(config) {
        fallbacks.replaceConfig(config);
        fallbacks.logger.info(`reloaded ${file}`);
      },
      onError: (error) => fallbacks.logger.warn(`keeping the last good config. ${error.message}`),
    });
    fallbacks.onClose(stop);
  }
  return fallbacks;
}
