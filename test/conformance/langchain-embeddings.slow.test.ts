import { OpenAIEmbeddings } from '@langchain/openai';
import { attemptsOf, createFallbacks, servedBy } from 'fallchain';
import { fallbackChains } from 'fallchain/langchain';
import { describe, it } from 'vitest';
import '../langchain/no-network.ts';
import type { HostDriver } from './driver.ts';
import { failureOf } from './langchain-driver.ts';
import { startRig } from './rig.ts';
import { cooldowns } from './scenarios/cooldowns.ts';
import { evidence } from './scenarios/evidence.ts';
import { exhaustion } from './scenarios/exhaustion.ts';
import { guards } from './scenarios/guards.ts';
import { pools } from './scenarios/pools.ts';
import { probes } from './scenarios/probes.ts';
import { races } from './scenarios/races.ts';
import { recovery } from './scenarios/recovery.ts';
import { reporting } from './scenarios/reporting.ts';
import { retries } from './scenarios/retries.ts';
import { switching } from './scenarios/switching.ts';
import { timeLimits } from './scenarios/time-limits.ts';

/** The scenarios' models have different names, so each entry must say that its vectors go with the others. */
function inOneSpace(entry) {
  if (entry.pool) return { ...entry, pool: entry.pool.map(inOneSpace) };
  const [provider, model] = entry.split?.('/') ?? [];
  return { ...(model ? { provider, model } : entry), vectorSpace: 'one' };
}

const driver: HostDriver = {
  name: 'OpenAIEmbeddings',
  wire: 'openai-chat',
  build({ config, runtime, endpoints }) {
    const declared = JSON.parse(JSON.stringify(config), (key, value) =>
      key === 'entries' || key === 'chain' ? value.map(inOneSpace) : value,
    );
    const fallbacks = createFallbacks({ ...declared, ...runtime });
    const providers = Object.entries(endpoints).map(([name, { url, apiKey }]) => [
      name,
      (model) =>
        new OpenAIEmbeddings({
          model,
          apiKey,
          maxConcurrency: Infinity,
          configuration: { baseURL: `${url}/v1` },
        }),
    ]);
    const chains = fallbackChains(fallbacks, Object.fromEntries(providers));
    async function call({ chain, prompt }) {
      const nothing = { text: '', toolCalls: [], chunks: [] };
      try {
        const { route, attempts } = servedBy(await chains.embeddingModel(chain).embedQuery(prompt));
        const model = route.split(/[/#]/)[1];
        // The scenarios tell who answered by the text, which a vector lacks.
        return { ...nothing, text: `Answer from ${model}.`, servedBy: model, attempts };
      } catch (error) {
        return { ...nothing, error: failureOf(error), attempts: attemptsOf(error) };
      }
    }
    return { fallbacks, call };
  },
};

const GROUPS = {
  switching,
  exhaustion,
  timeLimits,
  retries,
  cooldowns,
  recovery,
  races,
  probes,
  evidence,
  pools,
  guards,
  reporting,
};

const SKIPS: [RegExp, string][] = [
  [/empty|one whole answer|only its usage/, "It checks an answer's text or output tokens"],
  [/aborted|give up|short deadlines|deadlines that pass/, "LangChain's embedding calls take no signal"],
];

describe.each(Object.entries(GROUPS))('embeddings: %s', (_group, scenarios) => {
  for (const [title, { modes, run, wire }] of Object.entries(scenarios)) {
    if (wire || !modes.includes('plain')) continue;
    it(title, async ({ skip }) => {
      for (const [pattern, reason] of SKIPS) skip(pattern.test(title), reason);
      await run((scripts = {}, options) => startRig(driver, false, scripts, options));
    });
  }
});
