import type { Reply } from '../reply.ts';
import type { ErrorKind, Milestone, MockRequest, WireName } from '../types.ts';

/** One server-sent event. `finish` marks those that say the answer is whole. */
export interface Frame {
  role: 'bookkeeping' | 'output' | 'finish';
  reaches?: Milestone;
  event?: string;
  /** A string is sent as it is, anything else as JSON. */
  data: unknown;
}

export interface WireError<Body = Record<string, unknown>> {
  status: number;
  body: Body;
}

export interface PlainWire {
  name: WireName;
  /** Matches the request path. The groups `model` and `stream` stand in for the body's fields. */
  path: RegExp;
  /** JSON by default. */
  contentType?(body: MockRequest['body']): string;
  plain(reply: Reply, body: MockRequest['body']): unknown;
  error(kind: ErrorKind, message?: string, status?: number): WireError;
}

/** A wire that also streams. */
export interface Wire extends PlainWire {
  frames(reply: Reply): Iterable<Frame>;
  keepAlive(reply: Reply): Frame;
  errorFrame(body: WireError['body']): Frame;
}

/** A frame for wires that repeat the event's name in its `type` field. */
export function typedFrame(role: Frame['role'], type: string, fields: object = {}): Frame {
  return { role, event: type, data: { type, ...fields } };
}

export function reaching(reaches: Milestone, frame: Frame): Frame {
  return { ...frame, reaches };
}

export function unixSeconds(): number {
  return Math.floor(Date.now() / 1000);
}
