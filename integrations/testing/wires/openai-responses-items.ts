import type { Reply } from '../reply.ts';
import { type Frame, reaching, typedFrame } from './wire.ts';

/** An output item as it ends, as it starts, and the events between the two. */
interface Item {
  whole: { id: string; [field: string]: unknown };
  blank: object;
  opensAs: Frame['role'];
  events(place: object): Iterable<Frame>;
}

function reasoningItem({ id, reasoning: text, reasoningPieces, signature }: Reply): Item {
  const part = { type: 'summary_text', text };
  return {
    whole: { id: `rs_${id}`, type: 'reasoning', summary: [part], encrypted_content: signature },
    blank: { summary: [] },
    opensAs: 'bookkeeping',
    *events(place) {
      const at = { ...place, summary_index: 0 };
      const blank = { ...part, text: '' };
      yield typedFrame('bookkeeping', 'response.reasoning_summary_part.added', { ...at, part: blank });
      for (const delta of reasoningPieces) {
        yield reaching(
          'reasoning',
          typedFrame('output', 'response.reasoning_summary_text.delta', { ...at, delta }),
        );
      }
      yield typedFrame('bookkeeping', 'response.reasoning_summary_text.done', { ...at, text });
      yield typedFrame('bookkeeping', 'response.reasoning_summary_part.done', { ...at, part });
    },
  };
}

function messageItem({ id, text, pieces, refusal }: Reply): Item {
  const parts = [
    { type: 'output_text', field: 'text', words: text, deltas: pieces, extra: { annotations: [] } },
    { type: 'refusal', field: 'refusal', words: refusal, deltas: [refusal], extra: {} },
  ].filter(({ words }) => words);
  const content = parts.map(({ type, field, words, extra }) => ({ type, [field]: words, ...extra }));
  return {
    whole: { id: `msg_${id}`, type: 'message', role: 'assistant', status: 'completed', content },
    blank: { status: 'in_progress', content: [] },
    opensAs: 'bookkeeping',
    *events(place) {
      for (const [content_index, { type, field, words, deltas }] of parts.entries()) {
        const at = { ...place, content_index };
        const part = content[content_index];
        yield typedFrame('bookkeeping', 'response.content_part.added', {
          ...at,
          part: { ...part, [field]: '' },
        });
        for (const delta of deltas) yield typedFrame('output', `response.${type}.delta`, { ...at, delta });
        yield typedFrame('bookkeeping', `response.${type}.done`, { ...at, [field]: words });
        yield typedFrame('bookkeeping', 'response.content_part.done', { ...at, part });
      }
    },
  };
}

function callItem(id: string, { id: call_id, name, json, pieces }: Reply['toolCalls'][number]): Item {
  return {
    whole: { id, type: 'function_call', status: 'completed', call_id, name, arguments: json },
    blank: { status: 'in_progress', arguments: '' },
    opensAs: 'output',
    events: (at) => [
      ...pieces.map((delta) =>
        reaching(
          'toolArguments',
          typedFrame('output', 'response.function_call_arguments.delta', { ...at, delta }),
        ),
      ),
      typedFrame('bookkeeping', 'response.function_call_arguments.done', { ...at, name, arguments: json }),
    ],
  };
}

function mcpItem({ id, name, input, output }: Reply['providerTools'][number]): Item {
  const json = JSON.stringify(input);
  const call = { id: `mcp_${id}`, type: 'mcp_call', server_label: 'mock', name, approval_request_id: null };
  return {
    whole: { ...call, status: 'completed', arguments: json, output, error: null },
    blank: { status: 'in_progress', arguments: '', output: null },
    opensAs: 'output',
    events: (at) => [
      typedFrame('bookkeeping', 'response.mcp_call.in_progress', at),
      typedFrame('bookkeeping', 'response.mcp_call_arguments.done', { ...at, arguments: json }),
      reaching('providerTool', typedFrame('bookkeeping', 'response.mcp_call.completed', at)),
    ],
  };
}

export function items(reply: Reply): Item[] {
  return [
    ...(reply.reasoning ? [reasoningItem(reply)] : []),
    ...reply.providerTools.map(mcpItem),
    ...(reply.text || reply.refusal ? [messageItem(reply)] : []),
    ...reply.toolCalls.map((call, index) => callItem(`fc_${reply.id}_${index}`, call)),
  ];
}
