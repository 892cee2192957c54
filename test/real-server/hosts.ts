import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { ChatOpenAI } from '@langchain/openai';
import { generateText, streamText } from 'ai';
import { createFallbacks } from 'fallchain';
import { withFallbacks } from 'fallchain/ai-sdk';
import { withFallbacks as withLangChainFallbacks } from 'fallchain/langchain';
import { fallbackClient } from 'fallchain/openai';

// Each takes the origins of a primary and a backup, sets nothing but a listener, and gives two ways to ask.

const apiKey = 'unused';

function aiSdk(origins, options, maxOutputTokens) {
  const [primary, backup] = Object.entries(origins).map(([name, url]) =>
    createOpenAICompatible({ name, baseURL: `${url}/v1`, apiKey })(name),
  );
  const model = withFallbacks(primary, [backup], options);
  return {
    plain: async (prompt) => (await generateText({ model, prompt, maxOutputTokens })).text,
    async *stream(prompt) {
      for await (const part of streamText({ model, prompt, maxOutputTokens }).fullStream) {
        if (part.type === 'error') throw part.error;
        if (part.type === 'text-delta') yield part.text;
      }
    },
  };
}

function langchain(origins, options, maxTokens) {
  const [primary, backup] = Object.entries(origins).map(
    ([model, url]) => new ChatOpenAI({ model, apiKey, maxTokens, configuration: { baseURL: `${url}/v1` } }),
  );
  const model = withLangChainFallbacks(primary, [backup], options);
  return {
    plain: async (prompt) => (await model.invoke(prompt)).text,
    async *stream(prompt) {
      for await (const chunk of await model.stream(prompt)) yield chunk.text;
    },
  };
}

function openai(origins, options, max_tokens) {
  const entries = Object.entries(origins).map(([name, url]) => ({
    provider: name,
    model: name,
    baseUrl: `${url}/v1`,
  }));
  const { completions } = fallbackClient(
    createFallbacks({ chains: [{ id: 'Auto', entries }], ...options }),
  ).chat;
  const ask = (content, stream) =>
    completions.create({
      model: 'FallbacksChain/Auto',
      messages: [{ role: 'user', content }],
      max_tokens,
      stream,
    });
  return {
    plain: async (prompt) => (await ask(prompt, false)).choices[0].message.content,
    async *stream(prompt) {
      for await (const chunk of await ask(prompt, true)) yield chunk.choices[0]?.delta.content ?? '';
    },
  };
}

export const HOSTS = { 'AI SDK': aiSdk, LangChain: langchain, 'openai client': openai };
