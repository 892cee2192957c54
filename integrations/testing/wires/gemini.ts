import type { Reply } from '../reply.ts';
import type { ErrorKind, Milestone } from '../types.ts';
import type { Frame, Wire, WireError } from './wire.ts';

const ERRORS: Record<Exclude<ErrorKind, 'filter'>, [status: number, name: string, message: string]> = {
  server: [500, 'INTERNAL', 'An internal error occurred.'],
  overload: [503, 'UNAVAILABLE', 'The model is overloaded just now.'],
  rateLimit: [429, 'RESOURCE_EXHAUSTED', 'Over the limit of requests per minute.'],
  quota: [429, 'RESOURCE_EXHAUSTED', 'Quota exceeded for requests per day.'],
  badKey: [400, 'INVALID_ARGUMENT', 'API key not valid.'],
  notFound: [404, 'NOT_FOUND', 'That model is not found for this API version.'],
  overflow: [400, 'INVALID_ARGUMENT', 'The input token count exceeds the maximum number of tokens.'],
  invalid: [400, 'INVALID_ARGUMENT', 'The request body is not valid JSON.'],
};

const FINISH_REASONS = { stop: 'STOP', tools: 'STOP', length: 'MAX_TOKENS', refusal: 'SAFETY' };

function* parts(reply: Reply): Generator<[part: object, reaches?: Milestone]> {
  // The signature rides on the first function call, or else on the first text.
  let signature = reply.signature || undefined;
  const signed = (part: object): object => {
    const thoughtSignature = signature;
    signature = undefined;
    return { ...part, thoughtSignature };
  };
  for (const text of reply.reasoningPieces) yield [{ text, thought: true }, 'reasoning'];
  for (const { name, output } of reply.providerTools) {
    yield [{ executableCode: { language: 'PYTHON', code: `${name}()` } }];
    yield [{ codeExecutionResult: { outcome: 'OUTCOME_OK', output } }, 'providerTool'];
  }
  for (const text of reply.pieces) yield [reply.toolCalls.length ? { text } : signed({ text })];
  for (const { id, name, input } of reply.toolCalls)
    yield [signed({ functionCall: { id, name, args: input } }), 'toolArguments'];
}

function response(reply: Reply, content: object[], finished: boolean): object {
  const { input } = reply.usage;
  const output = finished ? reply.usage.output : 0;
  const thoughts = finished ? reply.usage.reasoning : undefined;
  const reason = reply.finishReason ?? FINISH_REASONS[reply.finish];
  return {
    candidates: [
      {
        content: { role: 'model', parts: content.length ? content : [{ text: '' }] },
        finishReason: finished ? reason : undefined,
        index: 0,
      },
    ],
    usageMetadata: {
      promptTokenCount: input,
      candidatesTokenCount: output - (thoughts ?? 0),
      thoughtsTokenCount: thoughts,
      totalTokenCount: input + output,
    },
    modelVersion: reply.model,
    responseId: reply.id,
  };
}

function plain(reply: Reply): object {
  const pieces = reply.text ? [reply.text] : [];
  const reasoningPieces = reply.reasoning ? [reply.reasoning] : [];
  const content = Array.from(parts({ ...reply, pieces, reasoningPieces }), ([part]) => part);
  return response(reply, content, true);
}

function* frames(reply: Reply): Generator<Frame> {
  for (const [part, reaches] of parts(reply))
    yield { role: 'output', reaches, data: response(reply, [part], false) };
  yield { role: 'finish', data: response(reply, [], true) };
}

function error(kind: ErrorKind, message?: string, status?: number): WireError {
  if (kind === 'filter') return { status: 200, body: { promptFeedback: { blockReason: 'SAFETY' } } };
  const [usualStatus, name, usualMessage] = ERRORS[kind];
  const code = status ?? usualStatus;
  const details =
    kind === 'badKey'
      ? [{ '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason: 'API_KEY_INVALID' }]
      : undefined;
  return { status: code, body: { error: { code, message: message ?? usualMessage, status: name, details } } };
}

export const gemini: Wire = {
  name: 'gemini',
  path: /\/models\/(?<model>.+):(?:generateContent|(?<stream>streamGenerateContent))$/,
  plain,
  frames,
  keepAlive: (reply) => ({ role: 'bookkeeping', data: response(reply, [], false) }),
  error,
  errorFrame: (data) => ({ role: 'finish', data }),
};
