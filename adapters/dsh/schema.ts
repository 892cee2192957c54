import Schema from '@deepseek-ai/schemastery';
import type { Path } from '../../src/config/problems.ts';
import { configShape } from '../../src/config/schema/config.ts';
import { liveField } from './compat.ts';

const SECRET_KEY = /^api[_-]?key$/i;

/** Names the keys and accepts anything, since the core validates them and fills in the defaults. */
const passThrough = (field: () => Schema): Schema =>
  Schema.object(Object.fromEntries(Object.keys(configShape).map((key) => [key, field()])));

/** The plugin's row. */
export const Config: Schema = passThrough(() => liveField(Schema.any()));

/** The places of the API keys in a value. */
export function secretPaths(value: unknown): Path[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const step = Array.isArray(value) ? Number(key) : key;
    return SECRET_KEY.test(key) ? [[step]] : secretPaths(inner).map((path) => [step, ...path]);
  });
}

/** Widens `known`, so that it marks every key that `value` holds as a secret. */
function markSecrets(known: Schema | undefined, value: unknown): Schema | undefined {
  if (typeof value !== 'object' || value === null) return known;
  if (Array.isArray(value)) {
    const inner = value.reduce(markSecrets, known?.inner);
    return inner ? Schema.array(inner) : known;
  }
  const fields = new Map(Object.entries(known?.dict ?? {}));
  for (const [key, item] of Object.entries(value)) {
    const field = SECRET_KEY.test(key) ? Schema.any().role('secret') : markSecrets(fields.get(key), item);
    if (field) fields.set(key, field);
  }
  return fields.size > 0 ? Schema.object(Object.fromEntries(fields)) : known;
}

/**
 * The settings section. dsh hides secrets from the browser by walking a schema's objects and arrays, but
 * not its unions, and an entry may be a string, a mapping or a list. So the shape to walk follows the data.
 */
export function sectionSchema(row: object): Schema {
  const plain = passThrough(Schema.any);
  let secrets = markSecrets(undefined, row);
  const resolve = (section: unknown): unknown => {
    secrets = markSecrets(secrets, section);
    return section ?? {};
  };
  return Object.defineProperties(Object.setPrototypeOf(resolve, plain), {
    dict: { get: () => ({ ...plain.dict, ...secrets?.dict }) },
    toJSON: { value: () => plain.toJSON() },
  });
}
