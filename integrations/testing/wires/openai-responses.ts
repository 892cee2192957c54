import type { Reply } from '../reply.ts';
import { openaiError } from './openai-errors.ts';
import { items } from './openai-responses-items.ts';
import { type Frame, typedFrame, unixSeconds, type Wire } from './wire.ts';

function started({ id, model }: Reply): object {
  return {
    id: `resp_${id}`,
    object: 'response',
    created_at: unixSeconds(),
    model,
    status: 'in_progress',
    error: null,
    incomplete_details: null,
    output: [],
    usage: null,
  };
}

function plain(reply: Reply): { status: string; [field: string]: unknown } {
  const { input, output, reasoning = 0 } = reply.usage;
  const reason = reply.finishReason ?? (reply.finish === 'length' ? 'max_output_tokens' : undefined);
  return {
    ...started(reply),
    status: reason ? 'incomplete' : 'completed',
    incomplete_details: reason ? { reason } : null,
    output: items(reply).map((item) => item.whole),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: reasoning },
      total_tokens: input + output,
    },
  };
}

function keepAlive(reply: Reply): Frame {
  return typedFrame('bookkeeping', 'response.in_progress', { response: started(reply) });
}

function* events(reply: Reply): Generator<Frame> {
  yield typedFrame('bookkeeping', 'response.created', { response: started(reply) });
  yield keepAlive(reply);
  for (const [output_index, { whole, blank, opensAs, events }] of items(reply).entries()) {
    yield typedFrame(opensAs, 'response.output_item.added', { output_index, item: { ...whole, ...blank } });
    yield* events({ item_id: whole.id, output_index });
    yield typedFrame('bookkeeping', 'response.output_item.done', { output_index, item: whole });
  }
  const response = plain(reply);
  yield typedFrame('finish', `response.${response.status}`, { response });
}

function* frames(reply: Reply): Generator<Frame> {
  let sequence = 0;
  for (const frame of events(reply)) {
    yield { ...frame, data: { ...(frame.data as object), sequence_number: sequence++ } };
  }
}

export const openaiResponses: Wire = {
  name: 'openai-responses',
  path: /\/responses$/,
  plain,
  frames,
  keepAlive,
  error: openaiError,
  errorFrame: (body) => typedFrame('finish', 'error', { sequence_number: 0, ...body }),
};
