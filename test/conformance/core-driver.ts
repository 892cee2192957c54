import { EventSourceParserStream } from 'eventsource-parser/stream';
import { attemptsOf, createFallbacks, FallchainError } from 'fallchain';
import { Binder, findCredentials, namedChain, StreamWalk, walkCall } from 'fallchain/host';
import type { Call, HostDriver, Outcome } from './driver.ts';

// The least host that speaks chat completions, built from `fallchain/host` alone.

const FINISHES = { length: 'limit', content_filter: 'filtered' };
const contentOf = ({ choices }) => choices?.[0]?.delta ?? choices?.[0]?.message ?? {};
const textOf = (piece) => contentOf(piece).content ?? '';

function bodyOf(call: Call, { route, adjustments = {}, continuation }) {
  const {
    maxTokens = call.maxTokens,
    maxTokensField = 'max_tokens',
    reasoningEffort = call.effort,
  } = adjustments;
  const messages = [{ role: 'user', content: call.prompt }];
  if (continuation)
    messages.push(
      { role: 'assistant', content: continuation.text },
      { role: 'user', content: continuation.instruction },
    );
  return JSON.stringify({
    model: route.entry.model,
    messages,
    stream: call.stream,
    stream_options: { include_usage: true },
    [maxTokensField]: maxTokens,
    temperature: adjustments.dropTemperature ? undefined : call.temperature,
    reasoning_effort: reasoningEffort ?? undefined,
  });
}

async function send(call: Call, attempt) {
  const { url, apiKey } = attempt.route.target;
  const headers = new Headers({ authorization: `Bearer ${apiKey}` });
  for (const [name, value] of Object.entries(attempt.permitted(call.headers ?? {}))) headers.set(name, value);
  const init = { method: 'POST', headers, body: bodyOf(call, attempt), signal: attempt.signal };
  const response = await fetch(`${url}/v1/chat/completions`, init);
  attempt.signs.headers = response.headers;
  if (response.ok && (!call.stream || response.headers.get('content-type') === 'text/event-stream'))
    return response;
  const [{ status }, body] = [response, await response.text()];
  throw Object.assign(new Error(body), { status, body, headers: response.headers });
}

function observe(piece, { signs }) {
  if (piece.error) throw Object.assign(new Error(piece.error.message), { status: 200, body: piece });
  const { content, reasoning_content, tool_calls, refusal } = contentOf(piece);
  const reason = piece.choices?.[0]?.finish_reason;
  signs.output ||= Boolean(content || reasoning_content || tool_calls || refusal);
  signs.refusal ||= Boolean(refusal);
  signs.unresumable ||= Boolean(tool_calls);
  if (reasoning_content) signs.reasoningChunks++;
  if (reason) signs.finish = FINISHES[reason] ?? 'stop';
  signs.reasoningTokens = piece.usage?.completion_tokens_details?.reasoning_tokens ?? signs.reasoningTokens;
  if (piece.usage)
    signs.usage = { inputTokens: piece.usage.prompt_tokens, outputTokens: piece.usage.completion_tokens };
}

function requestOf(call: Call) {
  return {
    signal: call.signal,
    idempotent: true,
    prompt: call.prompt,
    credentials: findCredentials(call.headers),
    observe,
    controls: () => ({
      maxTokens: call.maxTokens,
      temperature: call.temperature,
      reasoningEffort: call.effort,
    }),
    followsToolResult: () => Boolean(call.afterToolResult),
    readAnswer: (raw) => ({ text: [raw].flat().map(textOf).join(''), toolCalls: [], raw }),
    call: async (attempt) => (await send(call, attempt)).json().catch(malformed),
    async open(attempt) {
      attempt.signs.expectsFinish = true;
      const { body } = await send(call, attempt);
      const events = body
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(new EventSourceParserStream())
        .getReader();
      const next = async () => {
        const { done, value } = await events.read();
        if (done || value.data === '[DONE]') return { done: true };
        return { value: await Promise.try(JSON.parse, value.data).catch(malformed) };
      };
      return { next, return: () => events.cancel() };
    },
    resumer: {
      textOf,
      withText: (chunk, content) => ({ ...chunk, choices: [{ ...chunk.choices[0], delta: { content } }] }),
      splice: () => (chunk) => [chunk],
    },
  };
}

function malformed(cause) {
  throw cause instanceof SyntaxError ? new FallchainError('TRANSPORT', 'The reply is not JSON.') : cause;
}

async function ask(chainOf, call: Call): Promise<Outcome> {
  const outcome = { text: '', toolCalls: [], chunks: [], attempts: [] };
  const take = (piece) => {
    const { content, reasoning_content, tool_calls = [] } = contentOf(piece);
    outcome.text += content ?? '';
    for (const { id, function: called } of tool_calls) {
      if (id) outcome.toolCalls.push({ id, name: called.name, input: '' });
      outcome.toolCalls.at(-1).input += called.arguments ?? '';
    }
    outcome.filtered ||= piece.choices?.[0]?.finish_reason === 'content_filter';
    return {
      kind: content ? 'text' : reasoning_content ? 'reasoning' : tool_calls.length ? 'tool-call' : 'other',
      raw: piece,
    };
  };
  try {
    const chain = chainOf(call.chain);
    const walk = call.stream && new StreamWalk(chain, requestOf(call));
    const served = await (walk ? walk.open() : walkCall(chain, requestOf(call)));
    outcome.attempts = served.attempts;
    if (!walk) take(served.result);
    for await (const piece of walk || []) {
      const chunk = take(piece);
      outcome.chunks.push(chunk);
      if ((await call.onChunk?.(chunk)) === 'stop') break;
    }
    for (const toolCall of outcome.toolCalls) toolCall.input = JSON.parse(toolCall.input);
    const { usage } = served.attempt.signs;
    const counts = usage && { input: usage.inputTokens, output: usage.outputTokens };
    return { ...outcome, servedBy: served.attempt.route.entry.model, usage: counts };
  } catch (thrown) {
    const code = FallchainError.isInstance(thrown) ? thrown.code : undefined;
    const error = { thrown, message: thrown.message, status: thrown.status, code };
    return { ...outcome, error, attempts: attemptsOf(thrown) };
  }
}

export const coreDriver: HostDriver = {
  name: 'the core',
  wire: 'openai-chat',
  build({ config, runtime, endpoints }) {
    const fallbacks = createFallbacks({ ...config, ...runtime });
    const providers = Object.fromEntries(
      Object.entries(endpoints).map(([name, endpoint]) => [name, () => endpoint]),
    );
    const binder = new Binder(
      (target) => ({ target, facts: { endpoint: target.url, key: target.apiKey } }),
      providers,
    );
    const current = binder.follow(fallbacks);
    return { fallbacks, call: (call) => ask((id) => namedChain(fallbacks, binder, current, id), call) };
  },
};
