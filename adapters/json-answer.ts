// Checks on answers that should be JSON. They are lenient, since the caller's own validator may coerce or mend.

interface Schema {
  $ref?: string;
  required?: readonly string[];
  properties?: Readonly<Record<string, Schema>>;
  items?: Schema;
  allOf?: readonly Schema[];
  anyOf?: readonly Schema[];
  oneOf?: readonly Schema[];
  default?: unknown;
}

/** Below this depth nothing is checked, which also ends a schema that refers to itself. */
const DEEPEST_CHECK = 24;
const FENCED = /```\w{0,20}\n([^`]*)```/g;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parsed(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/** The outermost bracketed spans that close, and whether the text ends inside a bracket. */
function scan(text: string): { spans: [number, number][]; unclosed: boolean } {
  const spans: [number, number][] = [];
  const open: number[] = [];
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (inString) {
      if (char === '\\') at++;
      else if (char === '"') inString = false;
    } else if (char === '"') inString = open.length > 0;
    else if (char === '{' || char === '[') open.push(at);
    else if ((char === '}' || char === ']') && open.length > 0) {
      const start = open.pop() as number;
      while ((spans.at(-1)?.[0] ?? -1) > start) spans.pop();
      spans.push([start, at + 1]);
    }
  }
  return { spans, unclosed: open.length > 0 };
}

/** The JSON values in a text: the whole of it, or else what stands in code fences or among prose. */
export function jsonValuesIn(text: string): unknown[] {
  const whole = parsed(text);
  if (whole.length > 0) return whole;
  return [
    ...Array.from(text.matchAll(FENCED), ([, body = '']) => body),
    ...scan(text).spans.map(([start, end]) => text.slice(start, end)),
  ].flatMap(parsed);
}

function resolve(pointer: string, root: Schema): Schema | undefined {
  const [origin, ...path] = pointer.split('/');
  if (origin !== '#') return undefined;
  return path.reduce<unknown>((node, key) => (isRecord(node) ? node[key] : undefined), root) as Schema;
}

/** A property that has a default, or takes any value, passes many validators when it is left out. */
const mayBeAbsent = (schema: Schema | undefined): boolean =>
  isRecord(schema) && ('default' in schema || Object.keys(schema).length === 0);

function firstOf<Item>(items: Iterable<Item>, find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found !== undefined) return found;
  }
  return undefined;
}

function missingIn(
  value: unknown,
  given: Schema | undefined,
  root: Schema,
  depth: number,
): string | undefined {
  // A nested value of another type is the validator's to coerce or refuse.
  if (!isRecord(given) || depth > DEEPEST_CHECK || (depth > 0 && (typeof value !== 'object' || !value)))
    return undefined;
  const { $ref, required = [], properties = {}, items, allOf = [], anyOf, oneOf }: Schema = given;
  const check = (part: unknown, schema: Schema | undefined): string | undefined =>
    missingIn(part, schema, root, depth + 1);
  const fields = isRecord(value) ? value : {};
  const choices = anyOf ?? oneOf ?? [];
  let unmet: string | undefined;
  for (const choice of choices) {
    unmet = check(value, choice);
    if (unmet === undefined) break;
  }
  return (
    unmet ??
    firstOf(required, (name) =>
      Object.hasOwn(fields, name) || mayBeAbsent(properties[name]) ? undefined : name,
    ) ??
    firstOf($ref ? [...allOf, resolve($ref, root)] : allOf, (schema) => check(value, schema)) ??
    firstOf(Object.entries(properties), ([name, schema]) => check(fields[name], schema)) ??
    firstOf(Array.isArray(value) && items ? value : [], (item) => check(item, items))
  );
}

/** The name of a property that the schema requires and the value lacks, at any depth. */
export const missingProperty = (value: unknown, schema: unknown): string | undefined =>
  missingIn(value, schema as Schema, schema as Schema, 0);

/** Why no validator could use this text as JSON that follows the schema, if none could. */
export function jsonDefect(text: string, schema?: unknown): string | undefined {
  const missing = jsonValuesIn(text).map((value) => missingProperty(value, schema));
  if (missing.length === 0) return 'it holds no JSON';
  if (missing.includes(undefined)) return undefined;
  return `it lacks the required property ${JSON.stringify(missing[0])}`;
}

/** Whether a tool call's arguments stop in the middle. Empty ones mean that there are none. */
export const isCutOff = (toolArguments: string): boolean =>
  /^\s*[{[]/.test(toolArguments) && scan(toolArguments).unclosed;

/** What a prompt says in place of a schema that the route refuses. JSON mode wants the word "JSON" in it. */
export const schemaInstruction = (schema: unknown): string =>
  `Answer with one JSON value and nothing else. It must follow this JSON schema: ${JSON.stringify(schema)}`;
