import { rmSync, writeFileSync } from 'node:fs';
import { createMockProvider, type Scripts } from 'fallchain/testing';
import { onTestFinished, vi } from 'vitest';
import { fakeClock } from '../conformance/clock.ts';
import { AUTO, type HostOptions, newHome, startHost, userMessage } from './host.ts';

export const chainOf = (...entries: unknown[]) => ({
  requireOfficialTail: false,
  chains: [{ id: 'Auto', entries }],
});

type Options = Partial<Omit<HostOptions, 'providers'>> & { providers?: (url: string) => object };

/** A host in front of an in-memory provider, which also keeps every request off the network. */
export async function boot(fallbacks: unknown, scripts: Scripts = {}, options: Options = {}) {
  const mock = createMockProvider(scripts);
  vi.stubGlobal('fetch', mock.fetch);
  const stderr: string[] = [];
  const spy = vi.spyOn(console, 'error').mockImplementation((line) => void stderr.push(line));
  // The client inside pi-ai prints each chunk that it cannot parse.
  vi.stubEnv('OPENAI_LOG', 'off');
  const home = newHome();
  const start = (changes: Options = {}) => {
    const { providers, ...rest } = { ...options, ...changes };
    return startHost({ url: mock.url, fallbacks, home, providers: providers?.(mock.url), ...rest });
  };
  let host = await start();
  onTestFinished(async () => {
    vi.useRealTimers();
    await host.stop();
    rmSync(home, { recursive: true, force: true });
    spy.mockRestore();
    vi.unstubAllGlobals();
  });
  return {
    ...host,
    mock,
    stderr,
    /** The models asked since the last look, such as `A B`. */
    tried: (() => {
      let seen = 0;
      return () => {
        const models = mock.requests().slice(seen);
        seen += models.length;
        return models.map(({ model }) => model).join(' ');
      };
    })(),
    /** Replaces the text of settings.yaml, and has dsh read it as its watcher would. */
    async edit(settings: string) {
      writeFileSync(host.settingsPath, settings);
      await host.ctx.settings.refresh();
    },
    /** A new host on the same folder. */
    async restart(changes?: Options) {
      await host.stop();
      host = await start(changes);
      return host;
    },
  };
}

/** The rows that the web chat shows for commands and announcements. */
export const rowsOf = (agent): string[] =>
  agent.session.events.filter(({ type }) => type === 'command/done').map(({ data }) => data.text);

/** A plugin's own context, with the services that it injects. */
export async function pluginContext(ctx, ...inject: string[]) {
  const fiber = await ctx.inject(inject, () => {});
  return { ctx: fiber.ctx, fiber };
}

export const text = (value: string) => [{ type: 'text', text: value }];
export const never = () => new AbortController().signal;

export const asProperty = (ctx) => ctx.subagents;
export const byGet = (ctx) => ctx.get('subagents');
export const subagentsOf = async (host, read) => read((await pluginContext(host.ctx, 'subagents')).ctx);

/** Runs a child to its end, as a plugin would. It stays alive, so that it can be a parent. */
export async function dispatch(host, parent, prompt = 'Look at it.', options = {}) {
  const { backend = 'spawn', read = asProperty, ...more } = options;
  const run = await (await subagentsOf(host, read)).start(backend, {
    parent,
    prompt: text(prompt),
    signal: never(),
    ...more,
  });
  return { child: run.localAgent, ...(await run.result) };
}

/** The chunks of one call that goes straight to the llm service. */
export const chunksOf = (ctx, options = {}) =>
  Array.fromAsync(ctx.llm.stream({ ...AUTO, messages: [userMessage('Hello')], ...options }));

export const fallbacksCommand = async (ctx, agent, input = '') =>
  (await ctx.commands.execute(agent, `/fallbacks${input}`, [], never())).result;

/** Runs work that waits on timers, such as llm-retry's back-off, without the wait. */
export const hurried = (work: () => Promise<unknown>) => fakeClock().settle(work());
