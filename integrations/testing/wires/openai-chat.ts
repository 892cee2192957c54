import type { Reply } from '../reply.ts';
import { openaiError } from './openai-errors.ts';
import { type Frame, reaching, unixSeconds, type Wire } from './wire.ts';

const FINISH_REASONS = { stop: 'stop', tools: 'tool_calls', length: 'length', refusal: 'stop' };

function finishReason(reply: Reply): string {
  return reply.finishReason ?? FINISH_REASONS[reply.finish];
}

function envelope({ id, model }: Reply, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: unixSeconds(), model };
}

function usage({ usage: { input, output, reasoning } }: Reply): object {
  return {
    prompt_tokens: input,
    completion_tokens: output,
    total_tokens: input + output,
    completion_tokens_details: reasoning === undefined ? undefined : { reasoning_tokens: reasoning },
  };
}

function chunk(reply: Reply, role: Frame['role'], fields: object): Frame {
  return { role, data: { ...envelope(reply, 'chat.completion.chunk'), ...fields } };
}

function delta(reply: Reply, role: Frame['role'], fields: object): Frame {
  const finish_reason = role === 'finish' ? finishReason(reply) : null;
  return chunk(reply, role, { choices: [{ index: 0, delta: fields, finish_reason }] });
}

function plain(reply: Reply): object {
  const toolCalls = reply.toolCalls.map(({ id, name, json }) => ({
    id,
    type: 'function',
    function: { name, arguments: json },
  }));
  const message = {
    role: 'assistant',
    content: reply.text || (toolCalls.length || reply.refusal ? null : ''),
    refusal: reply.refusal || null,
    reasoning_content: reply.reasoning || undefined,
    tool_calls: toolCalls.length ? toolCalls : undefined,
  };
  return {
    ...envelope(reply, 'chat.completion'),
    choices: [{ index: 0, message, logprobs: null, finish_reason: finishReason(reply) }],
    usage: usage(reply),
  };
}

function* frames(reply: Reply): Generator<Frame> {
  yield delta(reply, 'bookkeeping', { role: 'assistant', content: '' });
  for (const reasoning_content of reply.reasoningPieces) {
    yield reaching('reasoning', delta(reply, 'output', { reasoning_content }));
  }
  for (const content of reply.pieces) yield delta(reply, 'output', { content });
  if (reply.refusal) yield delta(reply, 'output', { refusal: reply.refusal });
  for (const [index, { id, name, pieces }] of reply.toolCalls.entries()) {
    const opening = { index, id, type: 'function', function: { name, arguments: '' } };
    yield delta(reply, 'output', { tool_calls: [opening] });
    for (const piece of pieces) {
      const call = { index, function: { arguments: piece } };
      yield reaching('toolArguments', delta(reply, 'output', { tool_calls: [call] }));
    }
  }
  yield delta(reply, 'finish', {});
  yield chunk(reply, 'finish', { choices: [], usage: usage(reply) });
  if (reply.done) yield { role: 'finish', data: '[DONE]' };
}

export const openaiChat: Wire = {
  name: 'openai-chat',
  path: /\/chat\/completions$/,
  plain,
  frames,
  keepAlive: (reply) => delta(reply, 'bookkeeping', { content: '' }),
  error: openaiError,
  errorFrame: (data) => ({ role: 'finish', data }),
};
