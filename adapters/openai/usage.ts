import { isObject } from '../../src/classify/read.ts';

/** Two usage reports, with each count added up. What only the earlier one has is kept. */
export function addUsage<Usage>(earlier: Usage | null | undefined, later: Usage): Usage {
  if (typeof earlier === 'number' && typeof later === 'number') return (earlier + later) as Usage;
  if (!isObject(earlier) || !isObject(later) || Array.isArray(later)) return later ?? (earlier as Usage);
  const sum = { ...earlier } as Record<string, unknown>;
  for (const [name, count] of Object.entries(later)) sum[name] = addUsage(sum[name], count);
  return sum as Usage;
}
