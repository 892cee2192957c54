import { OURS, STICKY_SECONDS } from '../drill/contenders.ts';
import { inChild } from '../support/in-child.ts';
import { mapInParallel } from '../support/parallel.ts';
import { sum } from '../support/table.ts';

const peer = (name, make, setting) => ({ name, host: 'ai-sdk', make, setting });

/** A peer is listed once for each of its settings. */
export const CONTENDERS = [
  ...OURS,
  ...[0, ...STICKY_SECONDS].map((stickySeconds) => peer('ai-retry', 'aiRetry', { stickySeconds })),
  // After output, ai-fallback's default starts a second answer behind the broken one, and leaves the primary.
  ...STICKY_SECONDS.map((stickySeconds) =>
    peer('ai-fallback', 'aiFallback', { stickySeconds, retryAfterOutput: false }),
  ),
  { name: 'LangChain withFallbacks', host: 'langchain', make: 'builtIn' },
];

function describe(setting, timeoutMs) {
  const sticky = setting?.stickySeconds ? `, sticky ${setting.stickySeconds} s` : '';
  return timeoutMs ? `time-out ${timeoutMs / 1000} s${sticky}` : 'defaults';
}

/** Runs each contender on each seed, and gives every name's results, marked with their setting. */
export async function resultsByName(contenders, seeds, run) {
  const jobs = contenders.flatMap((contender) => seeds.map((seed) => ({ contender, seed })));
  const results = await mapInParallel(jobs, async ({ contender, seed }) => {
    const { name, ours, setting } = contender;
    const own = await inChild(new URL('run.ts', import.meta.url), 'runStorm', contender, { ...run, seed });
    return own.map((result) => ({ ...result, name, ours, setting: describe(setting, result.timeoutMs) }));
  });
  return Map.groupBy(results.flat(), ({ name }) => name);
}

export const byHarm = (a, b) => sum(a, 'harmed') - sum(b, 'harmed') || sum(a, 'lostMs') - sum(b, 'lostMs');

/** For each workload, the results of the setting that harmed the fewest. An app knows its workload, but not its next incident. */
export function atBestSetting(results) {
  const groups = (rows, key) => [...Map.groupBy(rows, (row) => row[key]).values()];
  return groups(results, 'workload').flatMap((rows) => groups(rows, 'setting').toSorted(byHarm)[0]);
}
