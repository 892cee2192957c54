import { availableParallelism } from 'node:os';

/** Maps items with as many jobs at once as there are cores. */
export async function mapInParallel(items, job) {
  const results = [];
  const queue = items.entries();
  const work = async () => {
    for (const [index, item] of queue) results[index] = await job(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, work));
  return results;
}
