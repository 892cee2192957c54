/**
 * From dsh 0.1.5, some models read a changed system prompt or tool list from the middle of the history, which
 * keeps their prompt cache. A chain asks for that form if its first model does, and undoes it for the others.
 */
import type { GenerateOptions, Message } from '@deepseek-ai/dsh-llm';
import type { ModelInfo } from './catalog.ts';

interface UpdateModes {
  systemPromptUpdate?: 'in-history';
  toolUpdate?: 'in-history' | 'addition-only';
}

type Inputs = Pick<GenerateOptions, 'messages' | 'tools'>;

/** dsh cuts tool updates down to a model's mode at each hop, so a chain asks for the mode that loses none. */
export function updateModesOf(first: ModelInfo): UpdateModes {
  const { systemPromptUpdate, toolUpdate } = (first ?? {}) as UpdateModes;
  return {
    ...(systemPromptUpdate && { systemPromptUpdate }),
    ...(toolUpdate && { toolUpdate: 'in-history' }),
  };
}

const isSystem = ({ role }: Message): boolean => role === 'system';

/** The latest system message is the whole prompt, and most models read only one that comes first. */
function withLeadingPrompt(messages: Message[]): Message[] {
  const latest = messages.findLastIndex(isSystem);
  if (latest <= 0) return messages;
  return [messages[latest] as Message, ...messages.filter((message) => !isSystem(message))];
}

/** dsh has given the chain every tool that was ever declared, and expects the present ones from it. */
function presentTools({ messages, tools }: Inputs): Inputs['tools'] {
  const removed = new Set<string | undefined>();
  for (const { role, content } of messages) {
    if ((role as string) !== 'developer') continue;
    for (const { type, toolName } of content as { type: string; toolName?: string }[]) {
      if (type === 'tool-removal') removed.add(toolName);
      else if (type === 'tool-addition') removed.delete(toolName);
    }
  }
  return removed.size === 0 ? tools : tools?.filter(({ name }) => !removed.has(name));
}

/** The messages and tools that `model` would have been given without a chain that starts with `first`. */
export function fitUpdates(inputs: Inputs, first: ModelInfo, model: ModelInfo): Inputs {
  const asked = updateModesOf(first);
  const movesPrompt = asked.systemPromptUpdate && !updateModesOf(model).systemPromptUpdate;
  const tools = asked.toolUpdate ? presentTools(inputs) : inputs.tools;
  return {
    messages: movesPrompt ? withLeadingPrompt(inputs.messages) : inputs.messages,
    ...(tools && { tools }),
  };
}
