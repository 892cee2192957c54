import { createFallbacks } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import { MODELS } from './scenarios.ts';
import { ourOptions } from './settings.ts';

export const fallchain =
  () =>
  ({ url, stallLimitMs }) => {
    const client = fallbackClient(
      createFallbacks({
        chains: [{ id: 'Auto', entries: MODELS.map((model) => `mock/${model}`) }],
        providers: { mock: { baseUrl: `${url}/v1` } },
        ...ourOptions(stallLimitMs),
      }),
    );
    return {
      async ask(content) {
        const request = { model: 'FallbacksChain/Auto', messages: [{ role: 'user', content }] };
        let answer = '';
        for await (const chunk of await client.chat.completions.create({ ...request, stream: true })) {
          answer += chunk.choices[0]?.delta.content ?? '';
        }
        return answer;
      },
    };
  };
