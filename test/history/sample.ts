import { createHash } from 'node:crypto';

export const FULL = Boolean(process.env.FALLCHAIN_FULL);

/** All the cases in a full run. Otherwise `count` of them, always the same for one `seed`. */
export function sample(cases, count, seed = '') {
  if (FULL) return cases;
  const rank = (at) => createHash('sha256').update(`${seed} ${at}`).digest().readUInt32BE();
  const chosen = [...cases.keys()].sort((one, other) => rank(one) - rank(other)).slice(0, count);
  return cases.filter((_, at) => chosen.includes(at));
}
