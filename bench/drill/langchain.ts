import { ChatAnthropic } from '@langchain/anthropic';
import { ChatOpenAI } from '@langchain/openai';
import { withFallbacks } from 'fallchain/langchain';
import { fetchWithin, ourOptions } from './settings.ts';

function modelsAt(url, { fetch, ...settings } = {}) {
  const common = { apiKey: 'key', maxTokens: 100, ...settings };
  const openai = (model) =>
    new ChatOpenAI({ ...common, model, configuration: { baseURL: `${url}/v1`, fetch } });
  return [
    new ChatAnthropic({ ...common, model: 'first', anthropicApiUrl: url, clientOptions: { fetch } }),
    openai('second'),
    openai('third'),
  ];
}

const clientOf = (model) => ({
  async ask(text) {
    let answer = '';
    for await (const chunk of await model.stream(text)) answer += chunk.text;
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
