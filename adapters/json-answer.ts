import { missingProperty } from './required-properties.ts';

// Checks on answers that should be JSON. They are lenient, since the caller's own validator may coerce or mend.

const FENCED = /```\w{0,20}\n([^`]*)```/g;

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

/** Why this text cannot be JSON that follows the schema. Undefined if a validator might accept or mend it. */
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
