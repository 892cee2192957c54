import { isMapping } from '../../src/config/schema/structure.ts';

/** dsh lays the user's section over the plugin row's config: mappings merge, and all else replaces. */
export function layered(base: unknown, user: unknown): unknown {
  if (user === undefined) return base;
  if (!isMapping(base) || !isMapping(user)) return user;
  const over = Object.entries(user).map(([key, value]) => [key, layered(base[key], value)]);
  return { ...base, ...Object.fromEntries(over) };
}
