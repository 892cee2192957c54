import { didYouMean, folded, nearMiss } from '../near-miss.ts';
import { type JsonSchema, type Output, refuser, Schema } from './schema.ts';

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

/** Leaves out the keys that are not set, so that spreading the result overrides nothing. */
export function withoutUndefined<T extends object>(value: T): T {
  const result: Partial<T> = {};
  for (const key in value) if (value[key] !== undefined) result[key] = value[key];
  return result as T;
}

/** A list, where one item counts as a list of one. */
export function listOf<T>(item: Schema<T>): Schema<T[]> {
  return new Schema({ anyOf: [{ type: 'array', items: item.json }, item.json] }, (value, path, reading) => {
    if (!Array.isArray(value)) return [item.read(value, path, reading)];
    // A dangling dash is dropped only at the end, so that the other items keep their indexes.
    const length = value.findLastIndex((last) => last !== null) + 1;
    return Array.from({ length }, (_, index) => item.read(value[index], [...path, index], reading));
  });
}

const keysOf = (mapping: object): string[] => Object.keys(mapping).filter((key) => key !== '__proto__');

/** A mapping whose keys are the user's own names. */
export function mappingOf<T>(item: Schema<T>, message: string): Schema<Record<string, T>> {
  return new Schema({ type: 'object', additionalProperties: item.json }, (value, path, reading) => {
    if (!isMapping(value)) return refuser(path, reading)(message);
    return Object.fromEntries(
      keysOf(value).map((key) => [key, item.read(value[key], [...path, key], reading)]),
    );
  });
}

export interface Optional<T> {
  schema: Schema<T>;
  description: string;
}

/** A key that may be left out or left empty. */
export const optional = <T>(schema: Schema<T>, description: string): Optional<T> => ({ schema, description });

type Shape = Record<string, Schema<unknown> | Optional<unknown>>;

export type Written<S extends Shape> = {
  [K in keyof S as S[K] extends Schema<unknown> ? K : never]: Output<S[K]>;
} & {
  [K in keyof S as S[K] extends Schema<unknown> ? never : K]?: S[K] extends Optional<infer T> ? T : never;
};

export interface UnknownKeys {
  /** Another tool may have put this key here. It is skipped unless it looks like a slip. */
  isForeign?(key: string): boolean;
  /** On a lenient host, this unknown key only gets a warning. */
  isHarmless?(key: string, value: unknown): boolean;
}

/** Other libraries' words for where a request goes. Skipping one would send the prompt somewhere else. */
export function inOurWords(key: string): string {
  const word = folded(key);
  if (/^(api(base|url)|baseuri|endpoint(url)?|url)$/.test(word)) return 'baseUrl';
  return /^model(id|name)$/.test(word) ? 'model' : key;
}

function jsonOf(field: Shape[string]): JsonSchema {
  if (field instanceof Schema) return field.json;
  return { description: field.description, anyOf: [field.schema.json, { type: 'null' }] };
}

/** A mapping with known keys, in which an empty key counts as absent. */
export function section<S extends Shape>(
  shape: S,
  { isForeign, isHarmless }: UnknownKeys = {},
): Schema<Written<S>> {
  const fields = new Map(Object.entries(shape));
  const known = [...fields.keys()];
  const required = known.filter((key) => shape[key] instanceof Schema);
  const properties = Object.fromEntries([...fields].map(([key, field]) => [key, jsonOf(field)]));
  const json = { type: 'object', properties, required, additionalProperties: isForeign !== undefined };
  return new Schema(json, (written, path, reading) => {
    const refuse = refuser(path, reading);
    const mapping = Array.isArray(written) && written.length === 0 ? {} : written;
    if (!isMapping(mapping)) return refuse('must be a mapping of keys to values');
    const result: Record<string, unknown> = {};
    for (const key of keysOf(mapping)) {
      const value = mapping[key];
      const field = fields.get(key);
      if (field) {
        const schema = field instanceof Schema ? field : field.schema;
        if (!isBlank(value)) result[key] = schema.read(value, [...path, key], reading);
      } else if (value !== undefined && !(isForeign?.(key) && !nearMiss(inOurWords(key), known))) {
        const findings =
          reading.host.lenient && isHarmless?.(key, value) ? reading.warnings : reading.problems;
        findings.push({ path: [...path, key], message: `unknown key${didYouMean(inOurWords(key), known)}` });
      }
    }
    for (const key of required) if (!Object.hasOwn(result, key)) refuse('is missing', key);
    return result as Written<S>;
  });
}
