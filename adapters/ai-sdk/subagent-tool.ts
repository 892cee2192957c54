import { type StopCondition, type Tool, ToolLoopAgent, type ToolSet, tool } from 'ai';
import { z } from 'zod/mini';
import type { Config } from '../../src/index.ts';
import {
  childInstructions,
  describeSubagentTool,
  type SubagentOptions,
  TASK_DESCRIPTION,
} from '../../src/internal.ts';
import { type ChildOn, type DispatchFrom, unfinished } from '../subagents.ts';
import type { AnyModel, Model } from './types.ts';

export type Child = ChildOn<Model>;
export type DelegateOptions = DispatchFrom<AnyModel | Child>;

export interface SubagentToolOptions extends SubagentOptions {
  /** The model of the agent that holds this tool. */
  parent: DelegateOptions['parent'];
  /** The child's tools. A function gets the child, so that a nested subagent tool can name it as `parent`. */
  tools?: ToolSet | ((child: Child) => ToolSet);
  stopWhen?: StopCondition<ToolSet> | StopCondition<ToolSet>[];
}

export function subagentTool(
  config: Config,
  delegate: (options: DelegateOptions) => Child,
  options: SubagentToolOptions,
): Tool<{ task: string }, string> {
  const { parent, pin, role, tools, stopWhen } = options;
  // A trial dispatch, so that a bad pin or parent fails now and not inside the agent's run.
  delegate({ parent, pin, role });
  return tool({
    description: describeSubagentTool(config, options),
    inputSchema: z.object({ task: z.string().check(z.describe(TASK_DESCRIPTION)) }),
    execute: async ({ task }, { abortSignal }): Promise<string> => {
      const child = delegate({ parent, pin, role, prompt: task });
      const agent = new ToolLoopAgent({
        model: child.model,
        instructions: childInstructions(options, child.persona),
        tools: typeof tools === 'function' ? tools(child) : tools,
        ...(stopWhen && { stopWhen }),
      });
      const { text, finishReason } = await agent.generate({ prompt: task, abortSignal });
      return finishReason === 'stop' ? text : unfinished(text, finishReason);
    },
  });
}
