/** The real dsh, in this process. It imports no test runner, so benchmarks can use it under plain Node. */
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Context } from '@deepseek-ai/cordis';
import Agents from '@deepseek-ai/dsh-agent';
import AgentLoop from '@deepseek-ai/dsh-agent-loop';
import Commands from '@deepseek-ai/dsh-commands';
import Llm, { createUserMessage } from '@deepseek-ai/dsh-llm';
import * as deepseek from '@deepseek-ai/dsh-llm-deepseek';
import * as piAi from '@deepseek-ai/dsh-llm-pi-ai';
import * as retry from '@deepseek-ai/dsh-llm-retry';
import Sessions from '@deepseek-ai/dsh-session';
import Persistence from '@deepseek-ai/dsh-session-persistence-jsonl';
import Projections from '@deepseek-ai/dsh-session-projection';
import SettingsFile from '@deepseek-ai/dsh-settings-file';
import Subagents from '@deepseek-ai/dsh-subagent';
import * as spawn from '@deepseek-ai/dsh-subagent-spawn-in-process';
import SystemPrompt from '@deepseek-ai/dsh-system-prompt';
import * as subagentTool from '@deepseek-ai/dsh-tool-subagent';
import Tools from '@deepseek-ai/dsh-tools';
import * as fallchain from 'fallchain/dsh';
import { stringify } from 'yaml';

export const AUTO = { provider: 'FallbacksChain', model: 'Auto' };

/** The settings that give what 0.1.0 did by default. */
export const OLD_DEFAULTS = { triggerCodes: ['AUTH', 'QUOTA', 'RATE_LIMIT'], recovery: 'timer' };

export interface HostOptions {
  /** A mock provider. It serves `deepseek-official`, and `mock` with the models A to E. Omit it if neither is mounted. */
  url?: string;
  /** The `fallbacks` section of settings.yaml. */
  fallbacks?: unknown;
  /** The whole text of settings.yaml, instead. */
  settingsText?: string;
  /** The plugin's row. */
  row?: object;
  /** `null` leaves the plugin out. */
  plugin?: object | null;
  /** llm-pi-ai's providers, instead of `mock`; `null` leaves it out. */
  providers?: object | null;
  /** More config for llm-deepseek; `null` leaves it out. */
  deepseek?: object | null;
  /** More config for the session logs; `null` keeps none. */
  persistence?: object | null;
  /** More config for the subagent tool. */
  subagent?: object;
  /** Follow edits to settings.yaml. */
  watch?: boolean;
  /** The folder of an earlier host, whose sessions this one can resume. The caller removes it. */
  home?: string;
}

export const newHome = () => mkdtempSync(join(tmpdir(), 'fallchain-dsh-'));

export const piProvider = (url: string, models: object[], more = {}) => ({
  api: 'openai-completions',
  baseURL: `${url}/v1`,
  apiKeyEnv: 'MOCK_KEY',
  models,
  ...more,
});

export const userMessage = (text: string) =>
  createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } });

const textOf = (blocks) => blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');

/** Runs one turn, and says how it ended. */
export async function turn(agent, prompt = 'Hello') {
  const start = agent.session.seq;
  agent.followup(userMessage(prompt));
  await agent.whenIdle();
  const events = agent.session.events.slice(start);
  const last = (type: string) => events.findLast((event) => event.type === type)?.data;
  const message = last('assistant/message')?.message;
  return { events, message, text: textOf(message?.content ?? []), error: last('turn/end').reason.error };
}

export async function startHost(options: HostOptions) {
  const { url, plugin = fallchain, home = newHome() } = options;
  Object.assign(process.env, {
    DSH_HOME: home,
    DSH_AGENTS_HOME: home,
    DSH_TELEMETRY_DISABLED: '1',
    DEEPSEEK_API_KEY: 'deepseek-test-key',
    MOCK_KEY: 'mock-test-key',
  });
  const settingsPath = join(home, 'settings.yaml');
  const writeSettings = (fallbacks: unknown) => writeFileSync(settingsPath, stringify({ fallbacks }));
  writeFileSync(settingsPath, options.settingsText ?? stringify({ fallbacks: options.fallbacks }));
  const models = [...'ABCDE'].map((id) => ({ id }));

  const ctx = new Context();
  const rows = [
    [Llm],
    [Sessions],
    [Projections],
    [SystemPrompt, {}],
    [Tools, {}],
    [Agents],
    [AgentLoop, { agents: [] }],
    [retry],
    [Commands],
    [SettingsFile, { path: settingsPath, watch: options.watch ?? false, debounceMs: 10 }],
    [
      options.persistence === null ? null : Persistence,
      { root: join(home, 'sessions'), ...options.persistence },
    ],
    [options.deepseek === null ? null : deepseek, { baseURL: url, ...options.deepseek }],
    [
      options.providers === null ? null : piAi,
      { providers: options.providers ?? { mock: piProvider(url, models) } },
    ],
    [Subagents],
    [spawn, { providerName: 'spawn' }],
    [subagentTool, { provider: 'spawn', ...options.subagent }],
  ];
  for (const [module, config] of rows) if (module) await ctx.plugin(module, config);
  const fiber = plugin && (await ctx.plugin(plugin, options.row ?? {}));
  // What a plugin injects starts after the plugin itself.
  await new Promise(setImmediate);

  return {
    ctx,
    fiber,
    home,
    settingsPath,
    writeSettings,
    async agent(agentOptions: object = AUTO) {
      const sessionId = randomUUID();
      return (await ctx.agents.create({ sessionId, meta: { cwd: home }, agentOptions })).agent;
    },
    async resume(resumeSessionId: string, agentOptions: object = AUTO) {
      return (await ctx.agents.resume({ resumeSessionId, agentOptions })).agent;
    },
    /** Saves every session first. */
    async stop() {
      await Promise.all(
        ctx
          .get('sessions')
          ?.list()
          .map((session) => ctx.sessions.flush(session)) ?? [],
      );
      await ctx.fiber.dispose();
      if (!options.home) rmSync(home, { recursive: true, force: true });
    },
  };
}
