import { toolRecordText } from '../../../src/internal.ts';
import type { Message } from '../types.ts';

const record = (label: string, value: unknown): { type: 'text'; text: string } => ({
  type: 'text',
  text: toolRecordText(label, value),
});

/** The prompt with its tool calls and results as text, for a route that would refuse them unsigned. */
export function callsAsText(prompt: readonly Message[]): Message[] {
  return prompt.map((message): Message => {
    if (message.role === 'assistant') {
      const content = message.content.map((part) =>
        part.type === 'tool-call' ? record(`${part.toolName} called`, part.input) : part,
      );
      return { ...message, content };
    }
    if (message.role !== 'tool') return message;
    const content = message.content.flatMap((part) =>
      part.type === 'tool-result' ? record(`${part.toolName} returned`, part.output) : [],
    );
    return { role: 'user', content };
  });
}
