import { AUTO, LIBRARY_TRIGGERS, piProvider, startHost, userMessage } from '../../test/dsh/host.ts';

const SETTINGS = {
  library: { recovery: 'adaptive', triggerCodes: LIBRARY_TRIGGERS },
  // These leave most failures to llm-retry, which acts in the agent loop and so is not in the drill.
  defaults: {},
};

const ENTRIES = ['anthropic-wire/first', 'openai-wire/second', 'deepseek-official/third'];

const providersAt = (url) => ({
  'anthropic-wire': piProvider(url, [{ id: 'first', contextWindow: 100_000 }, { id: 'warm-up' }], {
    api: 'anthropic-messages',
    baseURL: url,
  }),
  'openai-wire': piProvider(url, [{ id: 'second', contextWindow: 200_000 }, { id: 'warm-up' }]),
});

async function answerOf(stream) {
  let answer = '';
  for await (const chunk of stream) {
    if (chunk.type === 'text-delta') answer += chunk.text;
    if (chunk.type === 'finish' && chunk.reason.failure) return undefined;
  }
  return answer;
}

export const fallchain =
  (settings) =>
  async ({ url, stallLimitMs }) => {
    const providers = providersAt(url);
    const fallbacks = {
      chains: [{ id: 'Auto', entries: ENTRIES }],
      firstOutputTimeoutMs: stallLimitMs,
      ...SETTINGS[settings],
    };
    const host = await startHost({ url, fallbacks, providers });
    // With somewhere to show toasts, the plugin keeps its switches off stderr.
    host.ctx.provide('tuiToast', { show: () => true });
    const { id: sessionId } = await host.agent();
    const ask = (text, { signal, route = AUTO } = {}) =>
      answerOf(
        host.ctx.llm.stream({ ...route, sessionId, signal, messages: [userMessage(text)], maxTokens: 100 }),
      );
    // pi-ai imports each client on first use, and virtual time would run on meanwhile.
    for (const provider of Object.keys(providers))
      await ask('Hello', { route: { provider, model: 'warm-up' } });
    return { ask, dispose: host.stop };
  };
