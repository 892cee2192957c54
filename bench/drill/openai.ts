import { createFallbacks } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import { MODELS } from '../support/simulate.ts';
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
      async ask(content, { signal, plain } = {}) {
        const request = { model: 'FallbacksChain/Auto', messages: [{ role: 'user', content }] };
        if (plain)
          return (await client.chat.completions.create(request, { signal })).choices[0].message.content;
        let answer = '';
        for await (const chunk of await client.chat.completions.create(
          { ...request, stream: true },
          { signal },
        )) {
          answer += chunk.choices[0]?.delta.content ?? '';
        }
        return answer;
      },
    };
  };
