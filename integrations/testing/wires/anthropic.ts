import type { Reply } from '../reply.ts';
import type { ErrorKind, Milestone } from '../types.ts';
import { type Frame, typedFrame, type Wire, type WireError } from './wire.ts';

const STOP_REASONS = { stop: 'end_turn', tools: 'tool_use', length: 'max_tokens', refusal: 'refusal' };
const INVALID = 'invalid_request_error';

const ERRORS: Record<ErrorKind, [status: number, type: string, message: string]> = {
  server: [500, 'api_error', 'Internal server error'],
  overload: [529, 'overloaded_error', 'Overloaded'],
  rateLimit: [429, 'rate_limit_error', 'This request is over the rate limit of requests per minute.'],
  quota: [400, INVALID, 'Your credit balance is too low for this request.'],
  badKey: [401, 'authentication_error', 'invalid x-api-key'],
  notFound: [404, 'not_found_error', 'model: not found'],
  overflow: [400, INVALID, 'prompt is too long: 250000 tokens > 200000 maximum'],
  filter: [400, INVALID, 'Blocked by the content filtering policy.'],
  invalid: [400, INVALID, 'The request body is not valid JSON.'],
};

/** A content block as it ends, as it starts, and the deltas between the two. */
interface Block {
  whole: object;
  blank: object;
  opensAs: Frame['role'];
  deltas: Iterable<[Frame['role'], object, Milestone?]>;
  /** What has happened once the block has closed. */
  reaches?: Milestone;
}

function* deltas(
  pieces: Iterable<string>,
  type: string,
  field: string,
  reaches?: Milestone,
): Block['deltas'] {
  for (const piece of pieces) yield ['output', { type, [field]: piece }, reaches];
}

function* blocks(reply: Reply): Generator<Block> {
  const { reasoning: thinking, signature, text } = reply;
  if (thinking) {
    yield {
      whole: { type: 'thinking', thinking, signature },
      blank: { thinking: '', signature: '' },
      opensAs: 'bookkeeping',
      deltas: [
        ...deltas(reply.reasoningPieces, 'thinking_delta', 'thinking', 'reasoning'),
        ['bookkeeping', { type: 'signature_delta', signature }],
      ],
    };
  }
  for (const { id, name, input, output } of reply.providerTools) {
    const use = { type: 'mcp_tool_use', id: `mcptoolu_${id}`, name, server_name: 'mock', input };
    const content = [{ type: 'text', text: output }];
    const result = { type: 'mcp_tool_result', tool_use_id: use.id, is_error: false, content };
    yield { whole: use, blank: {}, opensAs: 'output', deltas: [] };
    yield { whole: result, blank: {}, opensAs: 'output', deltas: [], reaches: 'providerTool' };
  }
  if (text) {
    yield {
      whole: { type: 'text', text },
      blank: { text: '' },
      opensAs: 'bookkeeping',
      deltas: deltas(reply.pieces, 'text_delta', 'text'),
    };
  }
  for (const { id, name, input, pieces } of reply.toolCalls) {
    yield {
      whole: { type: 'tool_use', id, name, input },
      blank: { input: {} },
      opensAs: 'output',
      deltas: deltas(pieces, 'input_json_delta', 'partial_json', 'toolArguments'),
    };
  }
}

function started({ id, model, usage }: Reply): object {
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    stop_reason: null,
    stop_sequence: null,
    usage: { input_tokens: usage.input, output_tokens: 0 },
  };
}

function stopReason(reply: Reply): string {
  return reply.finishReason ?? STOP_REASONS[reply.finish];
}

function outputUsage({ usage: { output, reasoning } }: Reply): object {
  const details = reasoning === undefined ? undefined : { thinking_tokens: reasoning };
  return { output_tokens: output, output_tokens_details: details };
}

function plain(reply: Reply): object {
  return {
    ...started(reply),
    content: Array.from(blocks(reply), (block) => block.whole),
    stop_reason: stopReason(reply),
    usage: { input_tokens: reply.usage.input, ...outputUsage(reply) },
  };
}

function keepAlive(): Frame {
  return typedFrame('bookkeeping', 'ping');
}

function* frames(reply: Reply): Generator<Frame> {
  yield typedFrame('bookkeeping', 'message_start', { message: started(reply) });
  yield keepAlive();
  for (const [index, { whole, blank, opensAs, ...block }] of [...blocks(reply)].entries()) {
    yield typedFrame(opensAs, 'content_block_start', { index, content_block: { ...whole, ...blank } });
    for (const [role, delta, reaches] of block.deltas) {
      yield { ...typedFrame(role, 'content_block_delta', { index, delta }), reaches };
    }
    yield { ...typedFrame('bookkeeping', 'content_block_stop', { index }), reaches: block.reaches };
  }
  yield typedFrame('finish', 'message_delta', {
    delta: { stop_reason: stopReason(reply), stop_sequence: null },
    usage: outputUsage(reply),
  });
  yield typedFrame('finish', 'message_stop');
}

function error(kind: ErrorKind, message?: string, status?: number): WireError {
  const [usualStatus, type, usualMessage] = ERRORS[kind];
  return {
    status: status ?? usualStatus,
    body: { type: 'error', error: { type, message: message ?? usualMessage } },
  };
}

export const anthropic: Wire = {
  name: 'anthropic',
  path: /\/messages$/,
  plain,
  frames,
  keepAlive,
  error,
  errorFrame: (body) => typedFrame('finish', 'error', body),
};
