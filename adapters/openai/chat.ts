import type { CompletionUsage } from 'openai/resources/completions';
import type { AnswerProgress } from '../../src/internal.ts';
import { chatHistory } from './history/chat.ts';
import type { Api, Reader } from './types.ts';

interface Content {
  content?: string | unknown[] | null;
  refusal?: string | null;
  tool_calls?: unknown[] | null;
  function_call?: object | null;
  audio?: object | null;
  // The rest are compatible servers' additions.
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: unknown[] | null;
  images?: unknown[] | null;
}

interface Choice {
  index?: number;
  message?: Content;
  delta?: Content;
  finish_reason?: string | null;
  error?: object;
}

interface Completion {
  choices?: Choice[];
  usage?: CompletionUsage | null;
}

/** Finish reasons by which a server says that it broke the answer off. */
const BROKEN_OFF = new Set(['error', 'insufficient_system_resource']);

function isOutput(content: Content | undefined): boolean {
  return Boolean(
    content &&
      (content.content?.length ||
        content.reasoning_content ||
        content.reasoning ||
        content.tool_calls?.length ||
        content.refusal ||
        content.audio ||
        content.function_call ||
        content.reasoning_details?.length ||
        content.images?.length),
  );
}

function read({ choices, usage }: Completion, signs: AnswerProgress): object | undefined {
  if (usage) signs.usage = { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
  if (!choices) return undefined;
  for (const choice of choices) {
    if (choice.error) return choice.error;
    const reason = choice.finish_reason;
    if (reason && BROKEN_OFF.has(reason))
      return { code: reason, message: 'The provider broke off its answer.' };
    signs.output ||= isOutput(choice.delta ?? choice.message);
    if (reason)
      signs.finish = reason === 'length' ? 'limit' : reason === 'content_filter' ? 'filtered' : 'stop';
  }
  return undefined;
}

/** With `n` above 1, the stream is whole only when every choice that began has finished. */
function severalChoicesReader(): Reader {
  const finished = new Map<number | undefined, boolean>();
  let finish: AnswerProgress['finish'];
  return (chunk: Completion, signs) => {
    const error = read(chunk, signs);
    for (const { index, finish_reason } of chunk.choices ?? []) {
      if (!finished.get(index)) finished.set(index, Boolean(finish_reason));
    }
    finish = signs.finish ?? finish;
    signs.finish = finish && [...finished.values()].every(Boolean) ? finish : undefined;
    return error;
  };
}

export const chat: Api = {
  limitFields: ['max_completion_tokens', 'max_tokens'],
  answerField: 'choices',
  history: chatHistory,
  readAnswer: read,
  chunkReader: ({ n }) => (Number(n) > 1 ? severalChoicesReader() : read),
  followsToolResult: ({ messages }) =>
    Array.isArray(messages) && ['tool', 'function'].includes(messages.at(-1)?.role),
  frame: (chunk) => `data: ${JSON.stringify(chunk)}\n\n`,
  lastFrame: 'data: [DONE]\n\n',
};
