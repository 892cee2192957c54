import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type { CommandResult } from '@deepseek-ai/dsh-commands';
import { FallchainError } from '../../src/index.ts';
import { CHAIN_PROVIDER } from '../../src/internal.ts';
import { singleLine } from '../../src/logger.ts';
import { COMMAND } from './announce.ts';
import type { Catalog } from './catalog.ts';
import { chainById } from './chain-ids.ts';
import { selectionOf } from './child-route.ts';
import type { LiveConfig } from './config.ts';
import { chainReport, configReport, sessionReport } from './report.ts';
import type { Sessions } from './sessions.ts';
import { reportScreen } from './tui-screen.ts';

/** `/fallbacks` and `/fallbacks config`. */
export function registerCommand(
  ctx: Context,
  { config, catalog, sessions }: { config: LiveConfig; catalog: Catalog; sessions: Sessions },
): void {
  const showInTui = reportScreen(ctx);
  const modelReport = async (agent: Agent): Promise<string[]> => {
    const { provider, model = '' } = selectionOf(agent);
    if (provider !== CHAIN_PROVIDER) {
      const advice = config.current.chains.length > 0 ? `Pick a ${CHAIN_PROVIDER} model` : 'Declare a chain';
      return [`Chain: none. ${provider}/${model} has no fallback. ${advice} to get one.`];
    }
    try {
      const chain = chainById(config.current, model);
      return chainReport(config.current, chain, await catalog.bind(chain));
    } catch (error) {
      if (FallchainError.isInstance(error)) return [error.message];
      throw error;
    }
  };

  const handler = async ({ agent, rawInput }: { agent: Agent; rawInput: string }): Promise<CommandResult> => {
    const topic = rawInput.trim().toLowerCase();
    if (topic !== '' && topic !== 'config') return { kind: 'error', text: `Usage: /${COMMAND} [config]` };
    const report = topic
      ? [...(await configReport(config.current, catalog)), ...config.written.warnings]
      : [...(await modelReport(agent)), ...sessionReport(sessions.peek(agent.id))];
    const text = [config.problem ?? [], report].flat().map(singleLine).join('\n');
    return showInTui(text) ? { kind: 'success' } : { kind: 'success', text };
  };

  ctx.inject(['commands'], (scoped) => {
    scoped.commands.register({
      name: COMMAND,
      description: "Show this session's fallback chain, benched routes and switches",
      input: { hint: 'config' },
      handler,
    });
  });
}
