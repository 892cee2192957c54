import { createOpenAI } from '@ai-sdk/openai';
import { embed, generateText, streamText, wrapLanguageModel } from 'ai';
import { fallbackChains, fallbackMiddleware, withFallbacks } from 'fallchain/ai-sdk';
import { type Driver, endpointOf, namedFallbacks } from './calls.ts';

export const driver: Driver = async (call) => {
  const { kind, api, model, policy } = call;
  const primary = createOpenAI(endpointOf(call, 'primary'));
  const backup = createOpenAI(endpointOf(call, 'backup'));
  const modelOf = (provider: typeof primary) =>
    api === 'chat' ? provider.chat(model) : provider.responses(model);
  const settings = { prompt: 'Hello', maxRetries: 0 };

  if (kind === 'embed') {
    const chain = withFallbacks(primary.embedding(model), [backup.embedding(model)], policy);
    const result = await embed({ model: chain, value: 'Hello', maxRetries: 0 });
    return [result.embedding.length, result];
  }
  if (kind === 'stream') {
    const result = streamText({
      model: withFallbacks(modelOf(primary), [modelOf(backup)], policy),
      ...settings,
    });
    let text = '';
    for await (const part of result.fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') text += part.text;
    }
    return [text, { providerMetadata: await result.providerMetadata }];
  }
  const chain =
    kind === 'named'
      ? fallbackChains(namedFallbacks(call), { primary: () => modelOf(primary), backup })('Auto')
      : wrapLanguageModel({
          model: modelOf(primary),
          middleware: fallbackMiddleware([modelOf(backup)], policy),
        });
  const result = await generateText({ model: chain, ...settings });
  return [result.text, result];
};
