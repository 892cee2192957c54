import { type Action, firstHalf, head, serialise, sse, wait } from './actions.ts';
import { type Reply, toReply } from './reply.ts';
import type { AnswerStep, ErrorStep, FaultStep, FixedStep, MockRequest } from './types.ts';
import type { Frame, PlainWire, Wire } from './wires/wire.ts';

function hintHeaders(ms: number | undefined): Record<string, string> {
  if (ms === undefined) return {};
  return {
    'retry-after': String(Math.ceil(ms / 1000)),
    ...(ms % 1000 ? { 'retry-after-ms': String(ms) } : {}),
  };
}

function errorActions(step: ErrorStep, wire: PlainWire, streamed?: Wire): Action[] {
  const { status, body } = wire.error(step.kind, step.message, step.status);
  const asEvent = streamed !== undefined && status === 200 && step.body === undefined;
  const headers = { ...hintHeaders(step.retryAfterMs), ...Object.fromEntries(new Headers(step.headers)) };
  return [
    head(status, asEvent, headers),
    asEvent ? sse(streamed.errorFrame(body)) : serialise(step.body ?? body),
  ];
}

function errorBody({ kind, message, status, body }: ErrorStep, wire: PlainWire): Record<string, unknown> {
  return (body as Record<string, unknown> | undefined) ?? wire.error(kind, message, status).body;
}

function* plainActions(
  step: AnswerStep | FaultStep,
  wire: PlainWire,
  reply: Reply,
  { body }: MockRequest,
): Generator<Action> {
  const type = step.type === 'streamError' ? undefined : wire.contentType?.(body);
  yield* wait(step.firstTokenMs);
  yield head(200, false, { ...(type && { 'content-type': type }), ...step.headers });
  if (step.type === 'answer') return yield serialise(wire.plain(reply, body));
  if (step.type === 'streamError') return yield serialise(errorBody(step.error, wire));
  if (step.type === 'bookkeeping') return yield* bookkeeping(step, () => '\n');
  if (step.after !== 'headers') yield firstHalf(wire.plain(reply, body));
  yield* breakConnection(step);
}

function* bookkeeping(step: { everyMs: number; count: number }, chunk: () => string): Generator<Action> {
  for (let sent = 0; sent < step.count; sent++) {
    yield* wait(step.everyMs);
    yield chunk();
  }
}

function* breakConnection(step: FaultStep): Generator<Action> {
  yield* wait(step.pauseMs);
  if (step.type === 'stall') yield { do: 'stall' };
  if (step.type === 'cut') yield { do: 'destroy' };
}

function isDue({ after }: FaultStep, last: Frame | undefined, next: Frame, outputs: number): boolean {
  if (after === 'request' || after === 'headers' || next.role === 'finish') return true;
  if (after === 'preamble' || after === 0) return next.role === 'output';
  if (after === 'text') return outputs >= 1;
  return typeof after === 'number' ? outputs >= after : last?.reaches === after;
}

function* streamActions(step: AnswerStep | FaultStep, wire: Wire, reply: Reply): Generator<Action> {
  yield head(200, true, step.headers);
  let fault = step.type === 'answer' ? undefined : step;
  let outputs = 0;
  let last: Frame | undefined;
  for (const frame of wire.frames(reply)) {
    if (fault && isDue(fault, last, frame, outputs)) {
      yield* breakConnection(fault);
      if (fault.type === 'streamError') yield sse(wire.errorFrame(errorBody(fault.error, wire)));
      if (fault.type === 'bookkeeping') yield* bookkeeping(fault, () => sse(wire.keepAlive(reply)));
      if (fault.type !== 'malformed') return;
      fault = undefined;
      yield sse({ ...frame, data: firstHalf(frame.data) });
      continue;
    }
    if (frame.role === 'output') yield* wait(outputs++ ? step.gapMs : step.firstTokenMs);
    yield sse(frame);
    last = frame;
  }
}

/** Turns a step into actions, lazily, so that a long answer is only made as fast as it is read. */
export function* plan(
  step: FixedStep,
  wire: PlainWire | Wire,
  request: MockRequest,
  serial: number,
): Generator<Action> {
  const streamed = request.stream && 'frames' in wire ? wire : undefined;
  yield* wait(step.delayMs);
  if (step.type === 'error') return yield* errorActions(step, wire, streamed);
  if ((step.type === 'stall' || step.type === 'cut') && step.after === 'request') {
    return yield* breakConnection(step);
  }
  const reply = toReply(step, request, serial);
  yield* streamed ? streamActions(step, streamed, reply) : plainActions(step, wire, reply, request);
}
