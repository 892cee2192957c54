import { createAmazonBedrock } from '@ai-sdk/amazon-bedrock';
import { createAnthropic } from '@ai-sdk/anthropic';
import { createAzure } from '@ai-sdk/azure';
import { createGateway } from '@ai-sdk/gateway';
import { createVertex } from '@ai-sdk/google-vertex';
import { createGroq } from '@ai-sdk/groq';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { createXai } from '@ai-sdk/xai';
import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import { generateText, streamText } from 'ai';
import { attemptsOf } from 'fallchain';
import { withFallbacks } from 'fallchain/ai-sdk';
import { createMockProvider } from 'fallchain/testing';
import { createOllama } from 'ollama-ai-provider-v2';
import { bedrock, gateway, mocked, ollama } from './provider-wires.ts';

globalThis.AI_SDK_LOG_WARNINGS = false;

const chat = mocked('content_filter');

// Where a provider writes reasoning in another way than the mock does.
const REASONING = ['"reasoning_content":', '"reasoning":'];
const REASONING_ITEM = ['"type":"reasoning",', '"type":"reasoning","status":"completed",'];

function respelled(response, respell) {
  if (!respell) return response;
  const transform = (bytes, out) =>
    out.enqueue(
      Buffer.from(
        Buffer.from(bytes)
          .toString()
          .replaceAll(...respell),
      ),
    );
  return new Response(response.body.pipeThrough(new TransformStream({ transform })), response);
}

export const PROVIDERS = {
  Bedrock: { create: createAmazonBedrock, model: 'anthropic.claude-haiku-4-5-v1:0', wire: bedrock },
  Vertex: { create: createVertex, model: 'gemini-3-flash-preview', wire: mocked('SAFETY') },
  Azure: { create: createAzure, model: 'my-deployment', wire: chat },
  'Azure, chat': { create: (settings) => createAzure(settings).chat, model: 'my-deployment', wire: chat },
  Groq: { create: createGroq, model: 'llama-3.3-70b-versatile', wire: chat, respell: REASONING },
  OpenRouter: { create: createOpenRouter, model: 'qwen/qwen3-max', wire: chat, respell: REASONING },
  xAI: { create: createXai, model: 'grok-4', wire: chat, respell: REASONING_ITEM },
  Ollama: { create: createOllama, model: 'qwen3', wire: ollama },
  'AI Gateway': { create: createGateway, model: 'openai/gpt-5', wire: gateway },
};

const OTHERS = {
  OpenAI: { create: (settings) => createOpenAI(settings).chat, model: 'gpt-5-mini', wire: chat },
  Responses: { create: createOpenAI, model: 'gpt-5', wire: chat },
  Anthropic: { create: createAnthropic, model: 'claude-haiku-4-5', wire: mocked('refusal') },
  Compatible: {
    create: (settings) => createOpenAICompatible({ name: 'house', ...settings }),
    model: 'house-model',
    wire: chat,
  },
};

/**
 * A real package's model, with a dummy key and a `fetch` that reaches no network. It gives `replies` in turn, and
 * repeats the last. A reply may also be a step of the mock provider, or a function that gives a response.
 */
export function endpoint(name, replies = [{ text: `From ${name}.` }], overrides = {}) {
  const {
    create,
    wire,
    respell,
    model: modelId,
    ...settings
  } = { ...(PROVIDERS[name] ?? OTHERS[name]), ...overrides };
  const requests = [];
  async function fetch(input, init) {
    const request = new Request(input, init);
    const reply = replies[Math.min(requests.length, replies.length - 1)];
    const rawBody = await request.clone().text();
    const headers = Object.fromEntries(request.headers);
    requests.push({ url: request.url, headers, rawBody, body: JSON.parse(rawBody) });
    if (reply.type) return respelled(await createMockProvider({ [modelId]: reply }).fetch(request), respell);
    return typeof reply === 'function' ? reply(request) : wire({ ...reply, model: modelId }, request);
  }
  const baseURL = `https://${name.replace(/\W/g, '').toLowerCase()}.test/v1`;
  return { model: create({ baseURL, apiKey: 'dummy', fetch, ...settings })(modelId), requests };
}

/** A reply that streams these events. A string is sent as it is. */
export const events =
  (...list) =>
  () =>
    new Response(
      list.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join(''),
      {
        headers: { 'content-type': 'text/event-stream' },
      },
    );

/** What a call gives, plain or streamed, with any error in place of a throw. */
export async function ask(stream, settings) {
  const call = { prompt: settings.messages ? undefined : 'Hello.', maxRetries: 0, ...settings };
  if (!stream) return generateText(call).catch((error) => ({ error, text: '' }));
  const outcome = { text: '', parts: [] };
  try {
    for await (const part of streamText({ onError() {}, ...call }).fullStream) {
      outcome.parts.push(part);
      if (part.type === 'text-delta') outcome.text += part.text;
      if (part.type === 'error') outcome.error ??= part.error;
      if (part.type === 'finish-step') Object.assign(outcome, part);
    }
  } catch (error) {
    outcome.error ??= error;
  }
  return outcome;
}

export const chainOf = ([primary, ...backups], options = {}) =>
  withFallbacks(
    primary.model,
    backups.map(({ model }) => model),
    'status' in options ? options : { logger: {}, ...options },
  );

export const codesOf = (outcome) => attemptsOf(outcome.error ?? outcome).map(({ code }) => code);
