import { randomUUID } from 'node:crypto';
import Compaction from '@deepseek-ai/dsh-compaction-basic';
import TokenMeter from '@deepseek-ai/dsh-token-meter';
import { AUTO, piProvider, startHost, turn } from '../../test/dsh/host.ts';

const ENTRIES = ['anthropic-wire/first', 'openai-wire/second', 'deepseek-official/third'];

const providersAt = (url) => ({
  'anthropic-wire': piProvider(url, [{ id: 'first', contextWindow: 200_000 }, { id: 'warm-up' }], {
    api: 'anthropic-messages',
    baseURL: url,
  }),
  'openai-wire': piProvider(url, [{ id: 'second', contextWindow: 400_000 }, { id: 'warm-up' }]),
});

/** Each request is one turn of a new session, through dsh's agent loop, llm-retry and compaction. */
export const fallchain =
  () =>
  async ({ url, stallLimitMs }) => {
    const providers = providersAt(url);
    const fallbacks = { chains: [{ id: 'Auto', entries: ENTRIES }], firstOutputTimeoutMs: stallLimitMs };
    // Writing logs takes real time, in which virtual time would run on.
    const { ctx, stop } = await startHost({ url, fallbacks, providers, persistence: null });
    await ctx.plugin(TokenMeter);
    await ctx.plugin(Compaction, {});
    // With somewhere to show toasts, the plugin keeps its switches off stderr.
    ctx.provide('tuiToast', { show: () => true });

    async function ask(prompt, { signal, route = AUTO } = {}) {
      const { agent, dispose } = await ctx.agents.create({ sessionId: randomUUID(), agentOptions: route });
      signal?.addEventListener('abort', () => agent.cancel({ kind: 'user' }));
      const { text, error } = await turn(agent, prompt);
      await dispose();
      return error ? undefined : text;
    }

    // pi-ai imports each client on first use.
    for (const provider of Object.keys(providers))
      await ask('Hello', { route: { provider, model: 'warm-up' } });
    return { ask, dispose: stop };
  };
