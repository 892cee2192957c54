import { digest } from '../digest.ts';

const MOST_VALUES = 20_000;
const DEEPEST = 12;
/** An image or a file costs a model far less than text of the same length. */
const BYTES_PER_CHARACTER = 100;
const EDGE = 200;

/** Visits the text and bytes in a host's prompt, whatever its shape, up to a bound. */
function visitContent(prompt: unknown, visit: (content: string | ArrayBufferView) => void): void {
  let left = MOST_VALUES;
  const enter = (value: unknown, depth: number): void => {
    if (left-- <= 0 || depth > DEEPEST) return;
    if (typeof value === 'string' || ArrayBuffer.isView(value)) visit(value);
    else if (value instanceof URL) visit(value.href);
    else if (typeof value === 'object' && value !== null)
      for (const child of Array.isArray(value) ? value : Object.values(value)) enter(child, depth + 1);
  };
  enter(prompt, 0);
}

/** Roughly, in characters. */
export function promptSize(prompt: unknown): number {
  let size = 0;
  visitContent(prompt, (content) => {
    if (typeof content !== 'string') size += content.byteLength / BYTES_PER_CHARACTER;
    else size += content.startsWith('data:') ? content.length / BYTES_PER_CHARACTER : content.length;
  });
  return size;
}

/** Tells one request from another, without reading all of a large one. */
export function promptHash(prompt: unknown): string | undefined {
  if (prompt === undefined) return undefined;
  const parts: string[] = [];
  visitContent(prompt, (content) => {
    const isText = typeof content === 'string';
    parts.push(
      isText ? content.length + content.slice(0, EDGE) + content.slice(-EDGE) : `${content.byteLength}`,
    );
  });
  return digest(`${parts.length}`, ...parts.slice(0, EDGE), ...parts.slice(-EDGE));
}
