import type { CompletionUsage } from 'openai/resources/completions';
import type { AnswerProgress } from '../../../src/internal.ts';
import { readFinishReason } from '../../finish-reasons.ts';
import type { Part } from '../history/parts.ts';
import type { Reader } from '../types.ts';

export interface Call {
  index?: number;
  id?: string;
  type?: string;
  function?: { name?: string; arguments?: string };
  custom?: { name?: string; input?: string };
  fallchain?: string;
}

/** A message, or a stream's delta. */
export interface Content {
  role?: string;
  content?: string | Part[] | null;
  refusal?: string | null;
  tool_calls?: Call[] | null;
  function_call?: Call['function'] | null;
  audio?: object | null;
  fallchain?: string;
  // The rest are compatible servers' additions.
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: unknown[] | null;
  thinking_blocks?: unknown[] | null;
  images?: unknown[] | null;
  /** The tools that Groq ran itself. */
  executed_tools?: { type?: string }[] | null;
}

export interface Choice {
  index?: number;
  message?: Content;
  delta?: Content;
  finish_reason?: string | null;
  /** The upstream provider's own reason, which a relay may report as a plain stop. */
  native_finish_reason?: string | null;
  error?: object;
}

/** A completion, or a chunk of one. */
export interface Completion {
  id?: string;
  created?: number;
  choices?: Choice[];
  usage?: CompletionUsage | null;
}

/** Mistral sends a list of parts, among which is its reasoning. */
export function textIn(piece: Content | undefined): string {
  const content = piece?.content;
  if (typeof content === 'string') return content;
  return Array.isArray(content)
    ? content.map((part) => (part?.type === 'text' && part.text) || '').join('')
    : '';
}

function readContent(piece: Content, signs: AnswerProgress): void {
  const { content, refusal, executed_tools: executed } = piece;
  if (content?.length) signs.output = true;
  const thinks = Array.isArray(content) && content.some((part) => part?.thinking);
  if (thinks || piece.reasoning_content || piece.reasoning || piece.reasoning_details?.length) {
    signs.output = true;
    signs.reasoningChunks++;
  }
  if (refusal) signs.refusal = true;
  if (refusal || piece.tool_calls?.length || piece.function_call || piece.audio || piece.images?.length) {
    signs.output = true;
    signs.unresumable = true;
  }
  if (Array.isArray(executed) && executed.length > 0) {
    signs.unresumable = true;
    signs.providerToolRan ||= executed.some((tool) => tool?.type !== 'search');
  }
}

/** Gemini puts this before a fault in its own tool call, which is no content filter. */
const GEMINI_PREFIX = 'function_call_filter:';

function finishOf({
  finish_reason: reason,
  native_finish_reason: native,
}: Choice): ReturnType<typeof readFinishReason> {
  const finish = readFinishReason(String(reason).replace(GEMINI_PREFIX, '').trim());
  const upstream = readFinishReason(native);
  if (upstream === 'filtered' && finish !== 'limit') return upstream;
  return typeof upstream === 'object' && finish !== 'filtered' && finish !== 'limit' ? upstream : finish;
}

export function readCompletion({ choices, usage }: Completion, signs: AnswerProgress): object | undefined {
  if (usage) {
    signs.usage = { inputTokens: usage.prompt_tokens, outputTokens: usage.completion_tokens };
    signs.reasoningTokens = usage.completion_tokens_details?.reasoning_tokens ?? 0;
  }
  if (!choices) return undefined;
  for (const choice of choices) {
    if (choice.error) return choice.error;
    const finish = choice.finish_reason ? finishOf(choice) : undefined;
    if (typeof finish === 'object') return finish;
    const piece = choice.delta ?? choice.message;
    if (piece) readContent(piece, signs);
    if (finish) signs.finish = finish;
  }
  return undefined;
}

/** With `n` above 1, the stream is whole only when every choice that began has finished. */
export function severalChoicesReader(): Reader {
  const finished = new Map<number | undefined, boolean>();
  let finish: AnswerProgress['finish'];
  return (chunk: Completion, signs) => {
    const error = readCompletion(chunk, signs);
    for (const { index, finish_reason } of chunk.choices ?? []) {
      if (!finished.get(index)) finished.set(index, Boolean(finish_reason));
    }
    finish = signs.finish ?? finish;
    signs.finish = finish && [...finished.values()].every(Boolean) ? finish : undefined;
    return error;
  };
}
