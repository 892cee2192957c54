import { crc32 } from 'node:zlib';
import { answer, createMockProvider, endEarly, httpError } from 'fallchain/testing';

// Each wire turns a reply, `{ text, call, end, status, headers }`, into a response. `end` is `safety` or `cut`.
// The wires written here also stream `reasoning`.

const lines = (events, format) => events.filter(Boolean).map(format).join('');
const failure = ({ status, headers }, body) => Response.json(body, { status, headers });

/** A wire that the mock provider speaks. */
export const mocked = (safetyReason) => (reply, request) => {
  const { text = '', call, end, status, headers } = reply;
  const content = { text, chunks: 1, toolCalls: call && [{ name: 'look', id: call, input: { at: call } }] };
  const finishReason = end === 'safety' ? safetyReason : undefined;
  const whole = end === 'cut' ? endEarly(1, content) : answer({ ...content, finishReason });
  const step = status ? httpError(status, { headers }) : whole;
  return createMockProvider({ [reply.model]: step }).fetch(request);
};

function awsFrame([type, payload]) {
  const fields = { ':message-type': 'event', ':event-type': type, ':content-type': 'application/json' };
  const headers = Buffer.concat(
    Object.entries(fields).map(([name, value]) =>
      Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]),
    ),
  );
  const frame = Buffer.concat([
    Buffer.alloc(12),
    headers,
    Buffer.from(JSON.stringify(payload)),
    Buffer.alloc(4),
  ]);
  frame.writeUInt32BE(frame.length, 0);
  frame.writeUInt32BE(headers.length, 4);
  frame.writeUInt32BE(crc32(frame.subarray(0, 8)), 8);
  frame.writeUInt32BE(crc32(frame.subarray(0, -4)), frame.length - 4);
  return frame;
}

export function bedrock(reply, request) {
  const { text, reasoning, call, end, status } = reply;
  if (status) return failure(reply, { message: status === 429 ? 'Too many requests.' : 'It did not work.' });
  const stopReason = end === 'safety' ? 'guardrail_intervened' : call ? 'tool_use' : 'end_turn';
  const usage = { inputTokens: 3, outputTokens: 2, totalTokens: 5 };
  const toolUse = { toolUseId: call, name: 'look' };
  if (!request.url.endsWith('-stream')) {
    const content = [text && { text }, call && { toolUse: { ...toolUse, input: { at: call } } }].filter(
      Boolean,
    );
    return Response.json({ output: { message: { role: 'assistant', content } }, stopReason, usage });
  }
  const contentBlockIndex = reasoning ? 1 : 0;
  const delta = call ? { toolUse: { input: JSON.stringify({ at: call }) } } : { text };
  const events = [
    ['messageStart', { role: 'assistant' }],
    reasoning && [
      'contentBlockDelta',
      { contentBlockIndex: 0, delta: { reasoningContent: { text: reasoning } } },
    ],
    reasoning && text && ['contentBlockStop', { contentBlockIndex: 0 }],
    call && ['contentBlockStart', { contentBlockIndex, start: { toolUse } }],
    (call || text) && ['contentBlockDelta', { contentBlockIndex, delta }],
    end !== 'cut' && ['contentBlockStop', { contentBlockIndex }],
    end !== 'cut' && ['messageStop', { stopReason }],
    end !== 'cut' && ['metadata', { usage }],
  ];
  return new Response(Buffer.concat(events.filter(Boolean).map(awsFrame)));
}

export async function ollama(reply, request) {
  const { text = '', reasoning, call, end, status, model } = reply;
  if (status) return failure(reply, { error: 'It did not work.' });
  const head = { model, created_at: '2026-01-01T00:00:00Z' };
  const tool_calls = call && [{ id: call, function: { name: 'look', arguments: { at: call } } }];
  const message = { role: 'assistant', content: text, tool_calls };
  const done_reason = end === 'safety' ? 'content_filter' : 'stop';
  const last = { ...head, done: true, done_reason, prompt_eval_count: 3, eval_count: 2 };
  if (!(await request.json()).stream) return Response.json({ ...last, message });
  const events = [
    reasoning && { ...head, message: { role: 'assistant', content: '', thinking: reasoning }, done: false },
    { ...head, message, done: false },
    end !== 'cut' && { ...last, message: { role: 'assistant', content: '' } },
  ];
  return new Response(lines(events, (event) => `${JSON.stringify(event)}\n`));
}

export function gateway(reply, request) {
  const { text, reasoning, call, end, status } = reply;
  const type = { 401: 'authentication_error', 429: 'rate_limit_exceeded' }[status] ?? 'internal_server_error';
  if (status) return failure(reply, { error: { type, message: 'It did not work.' } });
  const unified = end === 'safety' ? 'content-filter' : call ? 'tool-calls' : 'stop';
  const ending = {
    finishReason: { unified },
    usage: { inputTokens: { total: 3 }, outputTokens: { total: 2 } },
  };
  const toolCall = call && {
    type: 'tool-call',
    toolCallId: call,
    toolName: 'look',
    input: `{"at":"${call}"}`,
  };
  if (request.headers.get('ai-language-model-streaming') !== 'true')
    return Response.json({ content: [text && { type: 'text', text }, toolCall].filter(Boolean), ...ending });
  const events = [
    { type: 'stream-start', warnings: [] },
    reasoning && { type: 'reasoning-start', id: '0' },
    reasoning && { type: 'reasoning-delta', id: '0', delta: reasoning },
    reasoning && text && { type: 'reasoning-end', id: '0' },
    text && { type: 'text-start', id: '0' },
    text && { type: 'text-delta', id: '0', delta: text },
    text && end !== 'cut' && { type: 'text-end', id: '0' },
    toolCall,
    end !== 'cut' && { type: 'finish', ...ending },
  ];
  return new Response(lines(events, (event) => `data: ${JSON.stringify(event)}\n\n`));
}
