import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { AIMessage, BaseMessage } from '@langchain/core/messages';
import {
  asksForBudget,
  type Dialect,
  type HistoryEdits,
  REASONING_FIELDS,
  signedContent,
  withoutThinkingBudget,
} from '../../../src/internal.ts';
import { hasOpenAiClient, isAdjustable, withParams, withSentMessages } from '../internals.ts';
import { reasoningOf } from './messages.ts';

// History edits that must be made on the model, since no message or call option can carry them.

interface WireMessage {
  role?: string;
  content?: unknown;
  tool_calls?: { extra_content?: object }[];
  /** The spelling of Mistral's client. */
  toolCalls?: { id?: string }[];
}

/** OpenAI's integration, and DeepSeek's on top of it, send back neither reasoning nor signatures. */
function supplemented(
  sent: WireMessage[],
  messages: readonly BaseMessage[],
  dialect: Dialect,
): WireMessage[] {
  const answers = messages.filter(({ type }) => type === 'ai').values();
  return sent.map((message) => {
    // An answer with audio is followed by a second message, which has no content.
    if (message.role !== 'assistant' || !('content' in message)) return message;
    const answer = answers.next().value;
    const [first, ...others] = message.tool_calls ?? [];
    const filled = { ...message };
    if (first && dialect.callSignature)
      filled.tool_calls = [{ extra_content: signedContent(dialect.callSignature), ...first }, ...others];
    if (dialect.reasoning !== 'require') return filled;
    return { [REASONING_FIELDS[0]]: answer ? reasoningOf(answer) : '', ...filled };
  });
}

/** Mistral's integration leaves out the text beside a tool call. */
function withTextBesideCalls(sent: WireMessage[], messages: readonly BaseMessage[]): WireMessage[] {
  const texts = new Map<string | undefined, string>();
  for (const message of messages)
    for (const { id } of (message as AIMessage).tool_calls ?? []) texts.set(id, message.text);
  return sent.map((message) => {
    const content = message.toolCalls && texts.get(message.toolCalls[0]?.id);
    return content ? { content, ...message } : message;
  });
}

/** Bedrock passes Claude's own settings on in a group of their own. */
function withThinkingPaused(params: Record<string, unknown>): object {
  const own = params.additionalModelRequestFields as Record<string, unknown> | undefined;
  if (!own) return withoutThinkingBudget(params);
  const kept = Object.entries(own).filter(([, setting]) => !asksForBudget(setting));
  return { ...params, additionalModelRequestFields: Object.fromEntries(kept) };
}

const needsSupplement = ({ reasoning, callSignature }: Dialect): boolean =>
  reasoning === 'require' || callSignature !== undefined;

export function fitModel(
  model: BaseChatModel,
  { dialect, pauseThinking }: HistoryEdits,
  messages: readonly BaseMessage[],
): BaseChatModel {
  if (!isAdjustable(model)) return model;
  const paused = pauseThinking ? withParams(model, withThinkingPaused) : model;
  if (needsSupplement(dialect) && hasOpenAiClient(model))
    return withSentMessages<WireMessage>(paused, (sent) => supplemented(sent, messages, dialect));
  return dialect.name === 'mistral'
    ? withSentMessages<WireMessage>(paused, (sent) => withTextBesideCalls(sent, messages))
    : paused;
}
