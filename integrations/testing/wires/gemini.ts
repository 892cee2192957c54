import type { Reply } from '../reply.ts';
import type { ErrorKind } from '../types.ts';
import type { Frame, Wire, WireError } from './wire.ts';

const ERRORS: Record<Exclude<ErrorKind, 'filter'>, [status: number, name: string, message: string]> = {
  server: [500, 'INTERNAL', 'An internal error occurred.'],
  overload: [503, 'UNAVAILABLE', 'The model is overloaded just now.'],
  rateLimit: [429, 'RESOURCE_EXHAUSTED', 'Over the limit of requests per minute.'],
  quota: [429, 'RESOURCE_EXHAUSTED', 'Quota exceeded for requests per day.'],
  badKey: [400, 'INVALID_ARGUMENT', 'API key not valid.'],
  notFound: [404, 'NOT_FOUND', 'That model is not found for this API version.'],
  overflow: [400, 'INVALID_ARGUMENT', 'The input token count exceeds the maximum number of tokens.'],
  invalid: [400, 'INVALID_ARGUMENT', 'One of the fields in this request is not valid.'],
};

function* parts(reply: Reply, pieces: Iterable<string>): Generator<object> {
  // The signature rides on the first function call, or else on the first text.
  let signature = reply.signature || undefined;
  const signed = (part: object): object => {
    const thoughtSignature = signature;
    signature = undefined;
    return { ...part, thoughtSignature };
  };
  if (reply.reasoning) yield { text: reply.reasoning, thought: true };
  for (const text of pieces) yield reply.toolCalls.length ? { text } : signed({ text });
  for (const { id, name, input } of reply.toolCalls)
    yield signed({ functionCall: { id, name, args: input } });
}

function response(reply: Reply, content: object[], finished: boolean): object {
  const { input } = reply.usage;
  const output = finished ? reply.usage.output : 0;
  const reason = reply.finish === 'length' ? 'MAX_TOKENS' : 'STOP';
  return {
    candidates: [
      {
        content: { role: 'model', parts: content.length ? content : [{ text: '' }] },
        finishReason: finished ? reason : undefined,
        index: 0,
      },
    ],
    usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
    modelVersion: reply.model,
    responseId: reply.id,
  };
}

function* frames(reply: Reply): Generator<Frame> {
  for (const part of parts(reply, reply.pieces))
    yield { role: 'output', data: response(reply, [part], false) };
  yield { role: 'finish', data: response(reply, [], true) };
}

function error(kind: ErrorKind, message?: string, status?: number): WireError {
  if (kind === 'filter') return { status: 200, body: { promptFeedback: { blockReason: 'SAFETY' } } };
  const [usualStatus, name, usualMessage] = ERRORS[kind];
  const code = status ?? usualStatus;
  return { status: code, body: { error: { code, message: message ?? usualMessage, status: name } } };
}

export const gemini: Wire = {
  name: 'gemini',
  path: /\/models\/(?<model>.+):(?:generateContent|(?<stream>streamGenerateContent))$/,
  plain: (reply) => response(reply, [...parts(reply, reply.text ? [reply.text] : [])], true),
  frames,
  keepAlive: (reply) => ({ role: 'bookkeeping', data: response(reply, [], false) }),
  error,
  errorFrame: (data) => ({ role: 'finish', data }),
};
