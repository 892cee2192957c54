import { maybeParseChatCompletion } from 'openai/lib/parser';
import { chatHistory } from '../history/chat.ts';
import type { ChatMessage } from '../history/chat-messages.ts';
import { turnsIn } from '../history/view.ts';
import type { Api, Body, OutputFormat } from '../types.ts';
import { assemble, writtenIn } from './answer.ts';
import { type Completion, readCompletion, severalChoicesReader } from './read.ts';
import { ChatTranscript, chatResumer } from './resume.ts';

/** Many chat templates take one system message, and only at the start. */
function withFormat(body: Body, format: object, instruction: string): Body {
  const messages: readonly ChatMessage[] = turnsIn(body.messages) as ChatMessage[];
  const [first] = messages;
  const opening = first?.role === 'system' || first?.role === 'developer' ? first : undefined;
  const content = Array.isArray(opening?.content)
    ? [...opening.content, { type: 'text', text: instruction }]
    : [opening?.content, instruction].filter(Boolean).join('\n\n');
  const instructed = [{ role: 'system', ...opening, content }, ...messages.slice(opening ? 1 : 0)];
  return { ...body, response_format: format, messages: instructed };
}

export const chat: Api = {
  kind: 'language',
  limitFields: ['max_completion_tokens', 'max_tokens'],
  isAnswer: (data) => Array.isArray((data as Completion | undefined)?.choices),
  readAnswer: readCompletion,
  chunkReader: ({ n }) => (Number(n) > 1 ? severalChoicesReader() : readCompletion),
  namesEvents: false,
  language: {
    history: chatHistory,
    followsToolResult: ({ messages }) =>
      Array.isArray(messages) && ['tool', 'function'].includes(messages.at(-1)?.role),
    formatOf: (body) => body.response_format as OutputFormat | undefined,
    withFormat,
    wantsLogprobs: ({ logprobs }) => Boolean(logprobs),
    assemble,
    writtenIn,
    validate: maybeParseChatCompletion,
    transcript: () => new ChatTranscript(),
    resumer: chatResumer as never,
  },
};
