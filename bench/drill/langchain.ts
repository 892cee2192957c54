import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAI } from '@langchain/openai';
import { withFallbacks } from 'fallchain/langchain';
import { fetchWithin, MAX_TOKENS, ourOptions } from './settings.ts';

function modelsAt(url, { fetch, ...settings } = {}) {
  const common = { apiKey: 'key', maxTokens: MAX_TOKENS, ...settings };
  const openai = (model, fetch) =>
    new ChatOpenAI({ ...common, model, configuration: { baseURL: `${url}/v1`, fetch } });
  return [
    new ChatAnthropic({ ...common, model: 'first', anthropicApiUrl: url, clientOptions: { fetch } }),
    openai('second', fetch),
    openai('third'),
  ];
}

const clientOf = (model) => ({
  async ask(text, { signal, plain } = {}) {
    if (plain) return (await model.invoke(text, { signal })).text;
    let answer = '';
    for await (const chunk of await model.stream(text, { signal })) answer += chunk.text;
    return answer;
  },
});

export const fallchain =
  () =>
  ({ url, stallLimitMs }) => {
    const [model, ...backups] = modelsAt(url);
    return clientOf(withFallbacks(model, backups, ourOptions(stallLimitMs)));
  };

export const builtIn =
  () =>
  ({ url, stallLimitMs }) => {
    const [model, ...backups] = modelsAt(url, { maxRetries: 0, fetch: fetchWithin(stallLimitMs) });
    return clientOf(model.withFallbacks(backups));
  };
