import type { Frame } from './wires/wire.ts';

/** One thing that a response does. A string is a body chunk; the response ends when they run out. */
export type Action =
  | string
  | { do: 'head'; status: number; headers: Record<string, string> }
  | { do: 'wait'; ms: number }
  | { do: 'stall' | 'destroy' };

export function head(status: number, stream: boolean, headers?: Record<string, string>): Action {
  const type = stream ? 'text/event-stream' : 'application/json';
  return {
    do: 'head',
    status,
    headers: { 'content-type': type, ...Object.fromEntries(new Headers(headers)) },
  };
}

export function wait(ms: number | undefined): Action[] {
  return ms ? [{ do: 'wait', ms }] : [];
}

export function serialise(data: unknown): string {
  return typeof data === 'string' ? data : JSON.stringify(data);
}

export function firstHalf(data: unknown): string {
  const text = serialise(data);
  return text.slice(0, text.length / 2);
}

export function sse({ event, data }: Frame): string {
  return `${event ? `event: ${event}\n` : ''}data: ${serialise(data)}\n\n`;
}
