import { scalar } from './schema.ts';
import { isMapping } from './structure.ts';

export const MAX_DEPTH = 64;

/** Goes by the length of the prototype chain, so that an object from another realm counts too. */
const isPlain = (value: object): boolean =>
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;

/** Hosts merge options deeply, so a `__proto__` key must not reach them. Class instances are kept as they are. */
function safeCopy(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (depth > MAX_DEPTH) throw new RangeError(`is nested more than ${MAX_DEPTH} levels deep`);
  if (Array.isArray(value)) return value.map((item) => safeCopy(item, depth + 1));
  if (!isPlain(value)) return value;
  const pairs = Object.entries(value).filter(([key]) => key !== '__proto__');
  return Object.fromEntries(pairs.map(([key, item]) => [key, safeCopy(item, depth + 1)]));
}

export const requestOptions = scalar({ type: 'object' }, (options, refuse) => {
  if (!isMapping(options) || !isPlain(options)) return refuse('must be a mapping of request options');
  try {
    return safeCopy(options, 0) as Record<string, unknown>;
  } catch (error) {
    return refuse((error as Error).message);
  }
});
