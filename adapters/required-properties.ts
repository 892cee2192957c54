// Finds a property that a JSON schema requires and a value lacks. Nothing else in the schema is checked, and a
// keyword of an unexpected shape, such as draft 3's `required: true`, is passed over.

type Fields = Readonly<Record<string, unknown>>;

/** Nothing deeper is checked, which also ends a schema that refers to itself. */
const DEEPEST_CHECK = 24;

const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/** Keywords that say nothing about a value. */
const ANNOTATIONS: readonly string[] = ['description', 'title', 'examples', '$comment'];

/** A property that has a default, or takes any value, passes many validators when it is left out. */
const mayBeAbsent = (schema: unknown): boolean =>
  isRecord(schema) && ('default' in schema || Object.keys(schema).every((key) => ANNOTATIONS.includes(key)));

function resolve(pointer: unknown, root: unknown): unknown {
  const [origin, ...path] = typeof pointer === 'string' ? pointer.split('/') : [];
  return origin === '#' ? path.reduce((node, key) => fieldsOf(node)[key], root) : undefined;
}

/** The value's items or properties, each with the schema that it must follow. */
function childrenOf(value: unknown, schema: Fields): (readonly [unknown, unknown])[] {
  const { items, prefixItems, additionalProperties, patternProperties } = schema;
  if (Array.isArray(value)) {
    const tuple = listOf(prefixItems ?? items);
    return value.map((item, at) => [item, tuple[at] ?? items]);
  }
  const properties = fieldsOf(schema.properties);
  const others = patternProperties ? undefined : additionalProperties;
  return Object.entries(fieldsOf(value)).map(([name, field]) => [
    field,
    Object.hasOwn(properties, name) ? properties[name] : others,
  ]);
}

class Search {
  readonly #root: unknown;
  /** What each union gave for each value. Without it, a union that refers to itself takes exponential time. */
  readonly #unions = new Map<unknown, Map<unknown, string | undefined>>();

  constructor(root: unknown) {
    this.#root = root;
  }

  missingIn(value: unknown, schema: unknown, depth: number): string | undefined {
    // A nested value of another type is the validator's to coerce or refuse.
    const isCoercible = depth > 0 && (typeof value !== 'object' || value === null);
    if (!isRecord(schema) || isCoercible || depth > DEEPEST_CHECK) return undefined;
    const [fields, properties] = [fieldsOf(value), fieldsOf(schema.properties)];
    for (const name of listOf(schema.required).map(String))
      if (!Object.hasOwn(fields, name) && !mayBeAbsent(properties[name])) return name;
    const parents = [...listOf(schema.allOf), resolve(schema.$ref, this.#root)];
    const checks = [...parents.map((parent) => [value, parent] as const), ...childrenOf(value, schema)];
    for (const [part, partSchema] of checks) {
      const missing = this.missingIn(part, partSchema, depth + 1);
      if (missing !== undefined) return missing;
    }
    const union = schema.anyOf ?? schema.oneOf;
    return Array.isArray(union) ? this.#missingInEvery(value, union, depth) : undefined;
  }

  #missingInEvery(value: unknown, union: readonly unknown[], depth: number): string | undefined {
    const known = this.#unions.get(union) ?? new Map<unknown, string | undefined>();
    this.#unions.set(union, known);
    if (known.has(value)) return known.get(value);
    known.set(value, undefined);
    let missing: string | undefined;
    for (const choice of union) {
      // An object is not null, so that choice cannot excuse it.
      if (fieldsOf(choice).type === 'null') continue;
      missing = this.missingIn(value, choice, depth + 1);
      if (missing === undefined) break;
    }
    known.set(value, missing);
    return missing;
  }
}

/** The name of a property that the schema requires and the value lacks, at any depth. */
export const missingProperty = (value: unknown, schema: unknown): string | undefined =>
  new Search(schema).missingIn(value, schema, 0);
