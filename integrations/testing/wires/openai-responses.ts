import type { Reply } from '../reply.ts';
import { openaiError } from './openai-errors.ts';
import { type Frame, typedFrame, unixSeconds, type Wire } from './wire.ts';

/** An output item as it ends, as it starts, and the events between the two. */
interface Item {
  whole: { id: string; [field: string]: unknown };
  blank: object;
  opensAs: Frame['role'];
  events(place: object): Iterable<Frame>;
}

function reasoningItem({ id, reasoning: text, signature }: Reply): Item {
  const part = { type: 'summary_text', text };
  return {
    whole: { id: `rs_${id}`, type: 'reasoning', summary: [part], encrypted_content: signature },
    blank: { summary: [] },
    opensAs: 'bookkeeping',
    *events(place) {
      const at = { ...place, summary_index: 0 };
      const blank = { ...part, text: '' };
      yield typedFrame('bookkeeping', 'response.reasoning_summary_part.added', { ...at, part: blank });
      yield typedFrame('output', 'response.reasoning_summary_text.delta', { ...at, delta: text });
      yield typedFrame('bookkeeping', 'response.reasoning_summary_text.done', { ...at, text });
      yield typedFrame('bookkeeping', 'response.reasoning_summary_part.done', { ...at, part });
    },
  };
}

function messageItem({ id, text, pieces }: Reply): Item {
  const part = { type: 'output_text', text, annotations: [] };
  return {
    whole: { id: `msg_${id}`, type: 'message', role: 'assistant', status: 'completed', content: [part] },
    blank: { status: 'in_progress', content: [] },
    opensAs: 'bookkeeping',
    *events(place) {
      const at = { ...place, content_index: 0 };
      yield typedFrame('bookkeeping', 'response.content_part.added', { ...at, part: { ...part, text: '' } });
      for (const delta of pieces) yield typedFrame('output', 'response.output_text.delta', { ...at, delta });
      yield typedFrame('bookkeeping', 'response.output_text.done', { ...at, text });
      yield typedFrame('bookkeeping', 'response.content_part.done', { ...at, part });
    },
  };
}

function callItem(id: string, { id: call_id, name, json }: Reply['toolCalls'][number]): Item {
  return {
    whole: { id, type: 'function_call', status: 'completed', call_id, name, arguments: json },
    blank: { status: 'in_progress', arguments: '' },
    opensAs: 'output',
    events: (at) => [
      typedFrame('output', 'response.function_call_arguments.delta', { ...at, delta: json }),
      typedFrame('bookkeeping', 'response.function_call_arguments.done', { ...at, name, arguments: json }),
    ],
  };
}

function items(reply: Reply): Item[] {
  return [
    ...(reply.reasoning ? [reasoningItem(reply)] : []),
    ...(reply.text ? [messageItem(reply)] : []),
    ...reply.toolCalls.map((call, index) => callItem(`fc_${reply.id}_${index}`, call)),
  ];
}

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
  const { input, output } = reply.usage;
  const truncated = reply.finish === 'length';
  return {
    ...started(reply),
    status: truncated ? 'incomplete' : 'completed',
    incomplete_details: truncated ? { reason: 'max_output_tokens' } : null,
    output: items(reply).map((item) => item.whole),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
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
