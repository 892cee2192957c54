import { Inspector } from '../../integrations/redis/inspect.ts';
import { systemClock } from '../../src/clock.ts';
import { Fallbacks } from '../../src/fallbacks.ts';
import { Health } from '../../src/health/health.ts';
import { type HealthStore, memoryStore } from '../../src/index.ts';
import { CommandError, EXIT } from '../failure.ts';
import type { Report } from '../output.ts';
import { readFor } from '../read.ts';
import { type RedisOptions, withRedis } from './connect.ts';
import { durationOf, isoTimeOf } from './rows.ts';

interface DrainOptions extends RedisOptions {
  prefix: string;
  /** Milliseconds. */
  for: number;
  force?: boolean;
}

/** Drains the route in a store of its own, so that a slip is refused before Redis is reached. */
async function drainedStore(route: string, file: string, options: DrainOptions): Promise<HealthStore> {
  const store = memoryStore();
  if (options.force) {
    if (!/^.+\/./.test(route))
      throw new CommandError('USAGE', 'A route is provider/model, or provider/model#id.');
    const now = systemClock.now();
    new Health(store).drain(route, now + options.for, now);
  } else {
    await new Fallbacks(await readFor(file, {}), { store, logger: {} }).drain(route, { forMs: options.for });
  }
  return store;
}

export async function drain(route: string, file: string, options: DrainOptions): Promise<Report> {
  const { prefix } = options;
  const store = await drainedStore(route, file, options);
  const until = isoTimeOf(systemClock.now() + options.for);
  await withRedis(options, (client) => new Inspector(client, prefix).add([...store.records()]));
  return {
    exitCode: EXIT.ok,
    data: { prefix, route, until },
    blocks: [
      `${route} is drained for ${durationOf(options.for)} under the prefix ${prefix}.`,
      'To undo it, run "fallchain reset" with this route as --route.',
    ],
  };
}
