import { DeepSeekAdapter, resolveAdapterOptions } from '@deepseek-ai/dsh-llm-deepseek';
import * as piAi from '@deepseek-ai/dsh-llm-pi-ai';
import { beforeEach, vi } from 'vitest';
import { piProvider } from '../dsh/host.ts';
import { dshDriver } from './dsh-driver.ts';
import { conformance } from './suite.ts';

// On dsh a switch always goes to stderr, whoever else listens.
beforeEach(() => void vi.spyOn(console, 'error').mockImplementation(() => {}));

/** The suite expects an overflow to move on, and dsh gives every model a window. */
const WINDOWS = { PRIMARY: 100_000, A: 100_000, B: 200_000, C: 300_000 };
const SMALL = Array.from({ length: 11 }, (_, at) => [`M${at}`, 50_000 + at]);
const MODELS = [...Object.entries(WINDOWS), ...SMALL].map(([id, contextWindow]) => ({ id, contextWindow }));

const because = (reason: string, ...titles: string[]) =>
  Object.fromEntries(titles.map((title) => [title, reason]));

const SKIPS = {
  resuming: 'llm-retry redoes a broken step; test/dsh covers that',
  ...because(
    "dsh's settings cannot hold a function",
    'an answer that accept refuses switches, and benches nothing',
    'if accept refuses every answer, even by throwing, the caller gets the first',
    'classify gives the code of an error that only the user can read',
  ),
  'a plain call gets two minutes while the route answers others': 'dsh only streams',
  'members share the load by weight': 'a session stays on one member; test/dsh spreads several',
  'a member whose headers say that it is spent is avoided until its reset':
    "dsh's providers pass on no headers",
  ...because(
    'a dsh call carries no headers',
    'ordinary per-call headers reach every route at the same origin',
    'per-call credentials with no stated owner are refused',
    'per-call credentials reach their provider only',
    "a tenant's bad key ends the walk and benches nothing",
    "a tenant's spent quota ends the walk and benches nothing",
    "a tenant's key is never raced against the operator's, and a hang still benches it",
    "a tenant's rate limit switches and benches nothing for others",
  ),
  "one tenant's bench is not another's":
    'dsh has no tenants; test/dsh covers the health of its sessions, shared and apart',
  'a time slot replaces the entries while it lasts':
    "on dsh a slot's entries come before the chain's; test/dsh covers that",
  'a refused name for the output limit is swapped for the other':
    "dsh's providers choose the name themselves",
  'an entry can waive the finish marker': "dsh's providers fail such a stream themselves",
  'a backup with an unknown window is tried': "dsh's providers give every model a window",
  'a backup on an unknown provider is found at start-up':
    "dsh's providers come and go while it runs, so a session's first call reports it; test/dsh covers that",
};

const DROPS_STREAM_ERRORS = 'llm-deepseek drops an error inside a 200, and reports a cut stream';
const READS_ONE_FIELD = 'llm-deepseek passes on nothing of a body but error.message';
const DROPS_RETRY_AFTER = 'llm-pi-ai drops the Retry-After header';

conformance([
  dshDriver({
    name: 'dsh, llm-deepseek',
    skips: {
      ...SKIPS,
      ...because(
        DROPS_STREAM_ERRORS,
        'an error inside a 200 switches at once',
        'an error straight after the preamble is hidden from the caller',
        'an error some time after the preamble is hidden from the caller',
      ),
      'no [DONE]': 'llm-deepseek fails a stream without [DONE] itself',
    },
    hiddenErrors: {
      ...because(DROPS_STREAM_ERRORS, 'llamacpp-sse-context', 'openrouter-sse-502'),
      ...because(
        READS_ONE_FIELD,
        'lmstudio-n-keep',
        'openai-codex-usage-limit',
        'sglang-reasoning-effort-literal',
        'vllm-completion-overflows-context',
        'vllm-prompt-overflows-context',
        'xai-400-incorrect-key',
        'xai-403-credits',
        'xai-429-credits',
      ),
    },
    // The plugin serves one fixed provider name, so its adapter is registered under the suite's three.
    async mount(ctx, endpoints) {
      for (const [name, { url, apiKey }] of Object.entries(endpoints)) {
        // By default it asks for reasoning, which earns a route more patience than the suite expects.
        const options = resolveAdapterOptions({
          baseURL: `${url}/v1`,
          models: MODELS,
          reasoningEffort: 'off',
        });
        const adapter = new DeepSeekAdapter({
          options: () => options,
          resolveApiKey: async () => apiKey,
          resolveUserId: () => 'conformance',
        });
        ctx.llm.registerAdapter([name], adapter);
      }
    },
  }),
  dshDriver({
    name: 'dsh, llm-pi-ai',
    skips: {
      ...SKIPS,
      ...because(
        DROPS_RETRY_AFTER,
        'an abort during a back-off ends the call at once',
        'a hint of ten seconds is waited out',
        'a longer hint switches without a wait',
        'with every route benched, all are tried, soonest to recover first',
        'a benched route is tried after the healthy ones fail',
        "one model's rate limit leaves its sibling usable",
        "one key's rate limit leaves the same model usable on another",
        "nothing probes inside a rate limit's stated wait",
        'a quota that resets in nine hours is called under 25 times',
        'a shorter cooldown never cuts a longer one',
        'adaptive benches for as long as a hint says',
        'adaptive follows a hint for an hour at most',
        'onSwitch tells of each switch',
        '429 with a hint, once',
      ),
      'a slow reader slows the provider': 'pi-ai reads a whole response into a queue of its own',
    },
    hiddenErrors: {
      ...because(
        'pi-ai drops a body with no "error" key, and calls a 400 without a body an overflow',
        'mistral-neg-message-order',
        'sglang-reasoning-effort-literal',
      ),
      'openrouter-sse-502': 'pi-ai keeps only the message of an error inside a 200',
    },
    async mount(ctx, endpoints) {
      const models = MODELS.map((model) => ({ ...model, reasoningEfforts: { off: null, high: 'high' } }));
      const providers = Object.entries(endpoints).map(([name, { url, apiKey }]) => {
        const apiKeyEnv = `CONFORMANCE_KEY_${name.toUpperCase()}`;
        vi.stubEnv(apiKeyEnv, apiKey);
        return [name, piProvider(url, models, { apiKeyEnv })];
      });
      await ctx.plugin(piAi, { providers: Object.fromEntries(providers) });
    },
  }),
]);
