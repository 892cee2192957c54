import { piProvider, startHost, turn } from '../../test/dsh/host.ts';

const ENTRIES = ['anthropic-wire/first', 'openai-wire/second', 'deepseek-official/third'];

const providersAt = (url) => ({
  'anthropic-wire': piProvider(url, [{ id: 'first', contextWindow: 200_000 }, { id: 'warm-up' }], {
    api: 'anthropic-messages',
    baseURL: url,
  }),
  'openai-wire': piProvider(url, [{ id: 'second', contextWindow: 400_000 }, { id: 'warm-up' }]),
});

/** Each request is one turn of a new session, through dsh's agent loop and its llm-retry. */
export const fallchain =
  () =>
  async ({ url, stallLimitMs }) => {
    const providers = providersAt(url);
    const fallbacks = { chains: [{ id: 'Auto', entries: ENTRIES }], firstOutputTimeoutMs: stallLimitMs };
    const host = await startHost({ url, fallbacks, providers });
    // With somewhere to show toasts, the plugin keeps its switches off stderr.
    host.ctx.provide('tuiToast', { show: () => true });
    async function ask(prompt, { signal, route } = {}) {
      const agent = await host.agent(route);
      signal?.addEventListener('abort', () => agent.cancel({ kind: 'user' }));
      const { text, error } = await turn(agent, prompt);
      return error ? undefined : text;
    }
    // pi-ai imports each client on first use, and virtual time would run on meanwhile.
    for (const provider of Object.keys(providers))
      await ask('Hello', { route: { provider, model: 'warm-up' } });
    return { ask, dispose: host.stop };
  };
