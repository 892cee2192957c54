import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type { CommandResult } from '@deepseek-ai/dsh-commands';
import { FallchainError } from '../../src/index.ts';
import { CHAIN_PROVIDER } from '../../src/internal.ts';
import { singleLine } from '../../src/logger.ts';
import { COMMAND, problemLines } from './announce.ts';
import type { Catalog } from './catalog.ts';
import { chainById } from './chain-ids.ts';
import { type Selection, selectionOf } from './child-route.ts';
import type { LiveConfig } from './config.ts';
import { answerReport, benchReport, chainReport, configReport, sessionReport } from './report.ts';
import type { Sessions } from './sessions.ts';
import { reportScreen } from './tui-screen.ts';

/** The model of the agent's next request. dsh keeps a choice in the picker to itself until it builds a prompt. */
async function nextSelection(ctx: Context, agent: Agent): Promise<Selection> {
  // Building a prompt also fixes the model of the step, so a running one is left alone.
  if (agent.status !== 'idle') return selectionOf(agent);
  const prompt = await ctx
    .get('systemPrompt')
    ?.assemble({ agent, scope: agent })
    .catch(() => undefined);
  const { provider, model } = prompt?.variables ?? {};
  return provider && model ? { provider, model } : selectionOf(agent);
}

/** `/fallbacks` and `/fallbacks config`. */
export function registerCommand(
  ctx: Context,
  { config, catalog, sessions }: { config: LiveConfig; catalog: Catalog; sessions: Sessions },
): void {
  const showInTui = reportScreen(ctx);
  const modelReport = async (agent: Agent): Promise<string[]> => {
    const { provider, model = '' } = await nextSelection(ctx, agent);
    if (provider !== CHAIN_PROVIDER) {
      const advice = config.current.chains.length > 0 ? `Pick a ${CHAIN_PROVIDER} model` : 'Declare a chain';
      return [`Chain: none. ${provider}/${model} has no fallback. ${advice} to get one.`];
    }
    try {
      const chain = chainById(config.current, model);
      const bound = await catalog.bind(chain);
      return [
        ...chainReport(config.current, chain, bound),
        ...benchReport(config.current, chain, bound, sessions.of(agent.id)),
      ];
    } catch (error) {
      if (FallchainError.isInstance(error)) return [error.message];
      throw error;
    }
  };

  const handler = async ({ agent, rawInput }: { agent: Agent; rawInput: string }): Promise<CommandResult> => {
    const topic = rawInput.trim().toLowerCase();
    if (topic !== '' && topic !== 'config') return { kind: 'error', text: `Usage: /${COMMAND} [config]` };
    const state = sessions.of(agent.id);
    const report = topic
      ? [...(await configReport(config.current, catalog)), ...config.written.warnings]
      : [...answerReport(agent.session, state), ...(await modelReport(agent)), ...sessionReport(state)];
    const text = [config.problem ? problemLines(config.problem) : [], report]
      .flat()
      .map(singleLine)
      .join('\n');
    return showInTui(text) ? { kind: 'success' } : { kind: 'success', text };
  };

  ctx.inject(['commands'], (scoped) => {
    scoped.commands.register({
      name: COMMAND,
      description: "Show who answered last, and this session's fallback chain and switches",
      input: { hint: 'config' },
      handler,
    });
  });
}
