import type { BaseMessage } from '@langchain/core/messages';
import { getCallbackManagerForConfig, type Runnable, type RunnableConfig } from '@langchain/core/runnables';
import { AsyncLocalStorageProviderSingleton } from '@langchain/core/singletons';
import { type ClientTool, type ServerTool, type StructuredTool, tool } from '@langchain/core/tools';
import { type Config, FallchainError } from '../../src/index.ts';
import {
  childInstructions,
  describeSubagentTool,
  type SubagentOptions,
  TASK_DESCRIPTION,
} from '../../src/internal.ts';
import { readFinishReason } from '../finish-reasons.ts';
import { type ChildOn, type DispatchFrom, unfinished } from '../subagents.ts';
import type { FallbackChatModel } from './chat-model.ts';
import { finishReasonIn } from './progress.ts';
import { showsTokens } from './tracing.ts';

export type Child = ChildOn<FallbackChatModel>;
export type DelegateOptions = DispatchFrom<Runnable | Child>;

type Tools = (ClientTool | ServerTool)[];

export interface SubagentToolOptions extends SubagentOptions {
  /** The model of the agent that holds this tool. */
  parent: DelegateOptions['parent'];
  /** The child's tools. A function gets the child, so that a nested subagent tool can name it as `parent`. */
  tools?: Tools | ((child: Child) => Tools);
  /** The tool's name. Defaults to `subagent`. */
  name?: string;
  /** The most model calls that a child may make. Defaults to 20. */
  maxSteps?: number;
}

const DEFAULT_MAX_STEPS = 20;

const SCHEMA = {
  type: 'object',
  properties: { task: { type: 'string', description: TASK_DESCRIPTION } },
  required: ['task'],
} as const;

/** Tracers and usage handlers follow the child. Whoever reads the parent's tokens does not. */
async function childConfig(config: RunnableConfig, maxSteps: number): Promise<RunnableConfig> {
  const callbacks = await getCallbackManagerForConfig(config);
  for (const handler of callbacks?.handlers.filter(showsTokens) ?? []) callbacks?.removeHandler(handler);
  const { signal, configurable, tags, metadata } = config;
  // A model call and its tool calls are one step of the graph each.
  return { signal, configurable, tags, metadata, callbacks: callbacks ?? [], recursionLimit: 2 * maxSteps };
}

async function runChild(
  child: Child,
  task: string,
  options: SubagentToolOptions,
  parentConfig: RunnableConfig,
): Promise<string> {
  const { createAgent } = await import('langchain');
  const { tools = [], maxSteps = DEFAULT_MAX_STEPS } = options;
  const agent = createAgent({
    name: child.role ?? 'subagent',
    model: child.model,
    systemPrompt: childInstructions(options, child.persona),
    tools: typeof tools === 'function' ? tools(child) : tools,
  });
  const config = await childConfig(parentConfig, maxSteps);
  try {
    // A graph also takes callbacks from the surrounding run, so that is replaced as well.
    const { messages } = await AsyncLocalStorageProviderSingleton.runWithConfig(config, () =>
      agent.invoke({ messages: [{ role: 'user', content: task }] }, config),
    );
    const message = messages.at(-1) as BaseMessage;
    const finish = readFinishReason(finishReasonIn({ message }));
    if (finish === 'limit') return unfinished(message.text, 'length');
    return finish === 'filtered' ? unfinished(message.text, 'content-filter') : message.text;
  } catch (error) {
    if ((error as Error | undefined)?.name !== 'GraphRecursionError') throw error;
    return unfinished('', 'tool-calls');
  }
}

export function subagentTool(
  config: Config,
  delegate: (options: DelegateOptions) => Child,
  options: SubagentToolOptions,
): StructuredTool {
  const { parent, pin, role, name = 'subagent', maxSteps = DEFAULT_MAX_STEPS } = options;
  if (!Number.isInteger(maxSteps) || maxSteps < 1) {
    throw new FallchainError('INVALID_CONFIG', 'The option "maxSteps" must be a whole number of 1 or more.');
  }
  // A trial dispatch, so that a bad pin or parent fails now and not inside the agent's run.
  delegate({ parent, pin, role });
  return tool(
    (input: unknown, runConfig: RunnableConfig): Promise<string> => {
      const { task } = input as { task: string };
      return runChild(delegate({ parent, pin, role, prompt: task }), task, options, runConfig);
    },
    { name, description: describeSubagentTool(config, options), schema: SCHEMA },
  );
}
