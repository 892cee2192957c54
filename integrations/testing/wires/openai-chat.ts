import type { Reply } from '../reply.ts';
import { openaiError } from './openai-errors.ts';
import { type Frame, unixSeconds, type Wire } from './wire.ts';

const FINISH_REASONS = { stop: 'stop', tools: 'tool_calls', length: 'length' };

function envelope({ id, model }: Reply, object: string): object {
  return { id: `chatcmpl-${id}`, object, created: unixSeconds(), model };
}

function usage({ usage: { input, output } }: Reply): object {
  return { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
}

function chunk(reply: Reply, role: Frame['role'], fields: object): Frame {
  return { role, data: { ...envelope(reply, 'chat.completion.chunk'), ...fields } };
}

function delta(reply: Reply, role: Frame['role'], fields: object): Frame {
  const finish_reason = role === 'finish' ? FINISH_REASONS[reply.finish] : null;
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
    content: reply.text || (toolCalls.length ? null : ''),
    refusal: null,
    reasoning_content: reply.reasoning || undefined,
    tool_calls: toolCalls.length ? toolCalls : undefined,
  };
  return {
    ...envelope(reply, 'chat.completion'),
    choices: [{ index: 0, message, logprobs: null, finish_reason: FINISH_REASONS[reply.finish] }],
    usage: usage(reply),
  };
}

function* frames(reply: Reply): Generator<Frame> {
  yield delta(reply, 'bookkeeping', { role: 'assistant', content: '' });
  if (reply.reasoning) yield delta(reply, 'output', { reasoning_content: reply.reasoning });
  for (const content of reply.pieces) yield delta(reply, 'output', { content });
  for (const [index, { id, name, json }] of reply.toolCalls.entries()) {
    const opening = { index, id, type: 'function', function: { name, arguments: '' } };
    yield delta(reply, 'output', { tool_calls: [opening] });
    yield delta(reply, 'output', { tool_calls: [{ index, function: { arguments: json } }] });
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
