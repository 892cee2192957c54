import OpenAI from 'openai';
import { fallbackClient } from '../../adapters/openai/index.ts';
import { createFallbacks } from '../../src/index.ts';

export const PLANTED_KEY = 'sk-planted-7Qx9Zt4Lm2Vb';

/**
 * An app whose chain is `p/primary`, `p/backup`. `ask` gives the model that answered. While `network.isBroken`,
 * this app alone cannot reach the primary.
 */
export function createApp(providerUrl, { release = { createFallbacks, fallbackClient }, ...options } = {}) {
  const log = [];
  const note = (line) => log.push(line);
  const fallbacks = release.createFallbacks({
    chains: [{ id: 'Auto', entries: ['p/primary', 'p/backup'] }],
    logger: { info: note, warn: note, error: note },
    ...options,
  });
  const network = { isBroken: false, refusals: 0 };
  async function fetchOrRefuse(url, init) {
    if (!network.isBroken || JSON.parse(init.body).model !== 'primary') return fetch(url, init);
    network.refusals++;
    throw new TypeError('fetch failed', {
      cause: Object.assign(new Error('refused'), { code: 'ECONNREFUSED' }),
    });
  }
  const client = release.fallbackClient(fallbacks, {
    p: new OpenAI({ baseURL: `${providerUrl}/v1`, apiKey: PLANTED_KEY, fetch: fetchOrRefuse }),
  });
  const body = { model: 'FallbacksChain/Auto', messages: [{ role: 'user', content: 'Hello' }] };
  return {
    fallbacks,
    network,
    redisLog: () => log.filter((line) => line.includes('Redis')),
    benched: (scope) => fallbacks.status(scope).map(({ route }) => route),
    ask: async (requestOptions) => (await client.chat.completions.create(body, requestOptions)).model,
  };
}
