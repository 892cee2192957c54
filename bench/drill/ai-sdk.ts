import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { wrapLanguageModel } from 'ai';
import { createFallback } from 'ai-fallback';
import { createRetryableModel } from 'ai-retry/language-model';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { fetchWithin, MAX_TOKENS, ourOptions } from './settings.ts';

function modelsAt(url, fetch) {
  const settings = { baseURL: `${url}/v1`, apiKey: 'key', fetch };
  return [
    createAnthropic(settings)('first'),
    createOpenAI(settings).chat('second'),
    createOpenAICompatible({ ...settings, name: 'compatible', fetch: undefined })('third'),
  ];
}

const clientOf = (model) => ({
  async ask(text, { signal, plain } = {}) {
    const prompt = [{ role: 'user', content: [{ type: 'text', text }] }];
    const call = { prompt, maxOutputTokens: MAX_TOKENS, abortSignal: signal };
    if (plain) return (await model.doGenerate(call)).content.map((part) => part.text).join('');
    const { stream } = await model.doStream(call);
    let answer = '';
    let failed = false;
    // Read to the end even after an error part, as `streamText` does.
    for await (const part of stream) {
      if (part.type === 'error') failed = true;
      if (part.type === 'text-delta') answer += part.delta;
    }
    return failed ? undefined : answer;
  },
});

export const fallchain =
  () =>
  ({ url, stallLimitMs }) => {
    const [model, ...backups] = modelsAt(url);
    return clientOf(
      wrapLanguageModel({ model, middleware: fallbackMiddleware(backups, ourOptions(stallLimitMs)) }),
    );
  };

export const aiFallback =
  ({ stickySeconds, retryAfterOutput }) =>
  ({ url, stallLimitMs }) =>
    clientOf(
      createFallback({
        models: modelsAt(url, fetchWithin(stallLimitMs)),
        modelResetInterval: stickySeconds * 1000,
        retryAfterOutput,
        shouldRetryThisError: () => true,
      }),
    );

export const aiRetry =
  ({ stickySeconds }) =>
  ({ url, stallLimitMs }) => {
    const [model, ...retries] = modelsAt(url, fetchWithin(stallLimitMs));
    const reset = stickySeconds ? `after-${stickySeconds}-seconds` : 'after-request';
    return clientOf(createRetryableModel({ model, retries, reset }));
  };
