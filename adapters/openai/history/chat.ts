import {
  type HistoryEdits,
  type InputKind,
  type Need,
  toolNeeds,
  withoutThinkingBudget,
} from '../../../src/internal.ts';
import type { Body } from '../types.ts';
import { type ChatMessage, shapes, stampOf, turnOf, unstamped } from './chat-messages.ts';
import type { HistoryForm, Stamper } from './types.ts';

interface Completion {
  choices?: { index?: number; message?: ChatMessage; delta?: ChatMessage }[];
}

const INPUT_KINDS: ReadonlyMap<unknown, InputKind> = new Map([
  ['image_url', 'image'],
  ['input_audio', 'audio'],
  ['video_url', 'video'],
  ['file', 'document'],
  ['document_url', 'document'],
]);

function needsOf(body: Body, messages: readonly ChatMessage[]): Need[] {
  const needs = toolNeeds(body.tools);
  if (body.web_search_options) needs.push({ hostedTool: true });
  if (Object(body.extra_body).google?.cached_content) needs.push({ held: 'the cached content' });
  for (const { content } of messages) {
    if (!Array.isArray(content)) continue;
    for (const part of content) {
      const input = INPUT_KINDS.get(part?.type);
      if (input) needs.push({ input });
      if (input && part.file?.file_id) needs.push({ upload: 'a file' });
    }
  }
  return needs;
}

const asSystem = (message: ChatMessage): ChatMessage =>
  message.role === 'developer' ? { ...message, role: 'system' } : message;

function fitSettings(body: Body, { dialect, pauseThinking }: HistoryEdits): Body {
  const fitted = pauseThinking ? withoutThinkingBudget(body) : body;
  return dialect.noDeveloperRole
    ? { ...fitted, messages: (body.messages as ChatMessage[]).map(asSystem) }
    : fitted;
}

/** In a stream, the piece that opens a choice or a call carries the stamp. */
function stamper(stamp: string): Stamper {
  const opened = new Set<number | undefined>();
  return ({ choices }: Completion) => {
    for (const { index, message, delta } of choices ?? []) {
      const piece = message ?? delta;
      if (!piece) continue;
      if (!opened.has(index)) piece.fallchain = stamp;
      opened.add(index);
      for (const call of piece.tool_calls ?? []) if (call.id || call.function?.name) call.fallchain = stamp;
    }
  };
}

export const chatHistory: HistoryForm<ChatMessage> = {
  client: { wire: 'chat' },
  field: 'messages',
  shapes,
  stampOf,
  unstamped,
  turnOf,
  needsOf,
  fitSettings,
  stamper,
};
