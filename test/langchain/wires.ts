import { Readable } from 'node:stream';
import { EventStreamCodec } from '@smithy/eventstream-codec';
import { mock } from './support.ts';

// The mock speaks neither Bedrock's wire, nor Ollama's, nor Vertex's form of a stream, so these translate its replies.

/** The mock writes one event at a time. */
async function* eventsIn(response) {
  for await (const text of response.body.pipeThrough(new TextDecoderStream()))
    for (const [, json] of text.matchAll(/^data: (\{.*)$/gm)) yield JSON.parse(json);
}

const post = (url, body, signal, headers = {}) =>
  mock.fetch(url, { method: 'POST', body: JSON.stringify(body), signal, headers });

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

function frame(type, body, kind = 'event') {
  const fields = { ':message-type': kind, [`:${kind}-type`]: type, ':content-type': 'application/json' };
  const headers = Object.entries(fields).map(([name, value]) => [name, { type: 'string', value }]);
  return codec.encode({ headers: Object.fromEntries(headers), body: Buffer.from(JSON.stringify(body)) });
}

const stopReasonOf = (reason) => (reason === 'refusal' ? 'guardrail_intervened' : reason);
const usageOf = (usage) => ({ inputTokens: usage.input_tokens, outputTokens: usage.output_tokens });

async function* converseFrames(response) {
  for await (const { type, index: contentBlockIndex, content_block: block, delta, ...event } of eventsIn(
    response,
  )) {
    const piece = (delta) => frame('contentBlockDelta', { contentBlockIndex, delta });
    if (type === 'error') yield frame('serviceUnavailableException', event.error, 'exception');
    else if (type === 'message_start') yield frame('messageStart', { role: 'assistant' });
    else if (block?.type === 'tool_use') {
      const start = { toolUse: { toolUseId: block.id, name: block.name } };
      yield frame('contentBlockStart', { contentBlockIndex, start });
    } else if (delta?.text) yield piece({ text: delta.text });
    else if (delta?.partial_json) yield piece({ toolUse: { input: delta.partial_json } });
    else if (delta?.thinking) yield piece({ reasoningContent: { text: delta.thinking } });
    else if (delta?.signature) yield piece({ reasoningContent: { signature: delta.signature } });
    else if (type === 'message_delta') {
      yield frame('messageStop', { stopReason: stopReasonOf(delta.stop_reason) });
      yield frame('metadata', { usage: usageOf(event.usage) });
    }
  }
}

function converseBlock({ type, text, id, name, input, thinking, signature }) {
  if (type === 'tool_use') return { toolUse: { toolUseId: id, name, input } };
  return type === 'text' ? { text } : { reasoningContent: { reasoningText: { text: thinking, signature } } };
}

const BEDROCK_ERRORS = { 400: 'Validation', 401: 'AccessDenied', 429: 'Throttling' };

/** Takes the place of the AWS client's HTTP handler. */
export const bedrockHandler = {
  async handle({ hostname, path, body, headers }, { abortSignal }) {
    const [, , model, action] = path.split('/');
    const stream = action === 'converse-stream';
    const sent = { ...JSON.parse(Buffer.from(body).toString()), model: decodeURIComponent(model), stream };
    const reply = await post(`https://${hostname}/v1/messages`, sent, abortSignal, headers);
    const respond = (body, statusCode = 200, extra = {}) => ({
      response: {
        statusCode,
        headers: { ...Object.fromEntries(reply.headers), ...extra },
        body: Readable.from(body),
      },
    });
    if (reply.ok && stream) return respond(converseFrames(reply));
    const { error, content, stop_reason, usage } = await reply.json();
    const json = (value) => [Buffer.from(JSON.stringify(value))];
    if (error) {
      const type = { 'x-amzn-errortype': `${BEDROCK_ERRORS[reply.status] ?? 'ServiceUnavailable'}Exception` };
      return respond(
        json({ message: error.message }),
        { 401: 403, 529: 503 }[reply.status] ?? reply.status,
        type,
      );
    }
    const message = { role: 'assistant', content: content.map(converseBlock) };
    return respond(
      json({ output: { message }, stopReason: stopReasonOf(stop_reason), usage: usageOf(usage) }),
    );
  },
};

const bodyOf = (texts) => ReadableStream.from(texts).pipeThrough(new TextEncoderStream());

async function* ollamaLines(response) {
  let call;
  for await (const { choices: [choice] = [], error, model } of eventsIn(response)) {
    const { delta, finish_reason: reason } = choice ?? {};
    const line = (message, rest) =>
      `${JSON.stringify({ model, message: { role: 'assistant', ...message }, ...rest })}\n`;
    const piece = delta?.tool_calls?.[0].function;
    if (piece) call = { name: call?.name ?? piece.name, text: (call?.text ?? '') + (piece.arguments ?? '') };
    if (error) yield `${JSON.stringify({ error: error.message })}\n`;
    else if (delta?.content) yield line({ content: delta.content }, { done: false });
    else if (reason) {
      const tool_calls = call && [{ function: { name: call.name, arguments: JSON.parse(call.text) } }];
      yield line({ content: '', tool_calls }, { done: true, done_reason: call ? 'stop' : reason });
    }
  }
}

export async function ollamaFetch(url, { body, signal }) {
  const reply = await post(new URL('/v1/chat/completions', url), JSON.parse(body), signal);
  if (reply.ok) return new Response(bodyOf(ollamaLines(reply)));
  return new Response(JSON.stringify({ error: (await reply.json()).error.message }), reply);
}

async function* jsonArray(response) {
  let separator = '[';
  for await (const event of eventsIn(response)) {
    yield separator + JSON.stringify(event);
    separator = ',';
  }
  yield ']';
}

/** Takes the place of Google's auth client, so that nothing looks for credentials or a metadata server. */
export const googleAuthClient = {
  async request({ url, body, signal }) {
    const reply = await post(url, JSON.parse(body), signal);
    return reply.ok && /stream/.test(url) ? new Response(bodyOf(jsonArray(reply))) : reply;
  },
  fetch: (url, init) => googleAuthClient.request({ url, ...init }),
};
