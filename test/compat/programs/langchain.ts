import type { AIMessageChunk } from '@langchain/core/messages';
import { ChatOpenAI, OpenAIEmbeddings } from '@langchain/openai';
import { fallbackChains, withFallbacks } from 'fallchain/langchain';
import { createAgent } from 'langchain';
import { type Driver, endpointOf, namedFallbacks } from './calls.ts';

export const driver: Driver = async (call) => {
  const { kind, api, model, policy } = call;
  const fieldsOf = (provider: string) => {
    const { apiKey, baseURL } = endpointOf(call, provider);
    return { model, apiKey, configuration: { baseURL } };
  };
  const chat = (provider: string) =>
    new ChatOpenAI({ ...fieldsOf(provider), useResponsesApi: api === 'responses' });

  if (kind === 'embed') {
    const backups = [new OpenAIEmbeddings(fieldsOf('backup'))];
    const vector = await withFallbacks(new OpenAIEmbeddings(fieldsOf('primary')), backups, policy).embedQuery(
      'Hello',
    );
    return [vector.length, vector];
  }
  if (kind === 'named') {
    const chains = fallbackChains(namedFallbacks(call), {
      primary: () => chat('primary'),
      backup: () => chat('backup'),
    });
    const { messages } = await createAgent({ model: chains('Auto') }).invoke({
      messages: [{ role: 'user', content: 'Hello' }],
    });
    return [messages.at(-1)?.text ?? '', messages.at(-1)];
  }
  const chain = withFallbacks(chat('primary'), [chat('backup')], policy);
  if (kind === 'plain') {
    const message = await chain.invoke('Hello');
    return [message.text, message];
  }
  let whole: AIMessageChunk | undefined;
  for await (const chunk of await chain.stream('Hello')) whole = whole?.concat(chunk) ?? chunk;
  return [whole?.text ?? '', whole];
};
