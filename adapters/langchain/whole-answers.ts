import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { AIMessageChunk, BaseMessage } from '@langchain/core/messages';
import type { ChatGeneration } from '@langchain/core/outputs';
import { Validator } from '@langchain/core/utils/json_schema';
import type { Answer } from '../../src/internal.ts';
import { isCutOff, jsonDefect, jsonValuesIn } from '../json-answer.ts';
import { type Block, isReasoning, isText } from './history/blocks.ts';
import { type JsonFormat, jsonSchemaOf } from './json-format.ts';
import { copyWith } from './overlay.ts';
import { hasCallsOrMedia } from './progress.ts';

interface ToolCall {
  id?: string | undefined;
  name?: string | undefined;
  /** Text if the integration has not parsed it, or could not. */
  args?: unknown;
  index?: number | string | undefined;
  isCustomTool?: boolean;
}

/** A whole answer, however it arrived. */
export interface WholeAnswer {
  readonly text: string;
  readonly calls: readonly ToolCall[];
}

export const textOfBlock = (block: Block): string =>
  (isText(block) && !isReasoning(block) && block.text) || '';

/** `message.text` converts every block first, which costs too much for each chunk. */
export const textIn = ({ content }: BaseMessage): string =>
  typeof content === 'string' ? content : content.reduce((text, block) => text + textOfBlock(block), '');

/** A message, or the chunks of one. LangChain's own parse of chunks would mend arguments that are cut off. */
export function answerIn(messages: readonly BaseMessage[]): WholeAnswer {
  const calls: ToolCall[] = [];
  const open = new Map<ToolCall['index'], ToolCall>();
  for (const message of messages as AIMessageChunk[]) {
    const pieces: ToolCall[] = message.tool_call_chunks ?? [];
    if (pieces.length === 0) calls.push(...(message.tool_calls ?? []), ...(message.invalid_tool_calls ?? []));
    for (const piece of pieces) {
      const call = open.get(piece.index);
      if (call && (!piece.id || piece.id === call.id)) call.args = `${call.args}${piece.args ?? ''}`;
      else open.set(piece.index, calls[calls.push({ ...piece, args: piece.args ?? '' }) - 1] as ToolCall);
    }
  }
  return { text: messages.reduce((text, message) => text + textIn(message), ''), calls };
}

export function answerInEvents(events: readonly ChatModelStreamEvent[]): WholeAnswer {
  const blocks: Block[] = events.flatMap((event) =>
    event.event === 'content-block-finish' ? [event.content] : [],
  );
  const calls = blocks.filter(({ type }) => type === 'tool_call' || type === 'invalid_tool_call');
  return { text: blocks.map(textOfBlock).join(''), calls: calls as ToolCall[] };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A model that has its schema only in the prompt often fences its JSON, which an agent's parser refuses. */
export function unwrapJson(generation: ChatGeneration): void {
  const { message } = generation;
  const given = textIn(message);
  if (parsed(given) !== undefined || hasCallsOrMedia(message)) return;
  const texts = new Set(jsonValuesIn(given).map((value) => JSON.stringify(value)));
  const [text] = texts;
  if (text === undefined || texts.size > 1) return;
  const others =
    typeof message.content === 'string' ? [] : message.content.filter((block) => !textOfBlock(block));
  const content = others.length > 0 ? [...others, { type: 'text', text }] : text;
  generation.text = text;
  generation.message = copyWith(message, { content, lc_kwargs: { ...message.lc_kwargs, content } });
}

/** Why the caller could not use the answer, if it could not. */
export function defectIn({ text, calls }: WholeAnswer, format: JsonFormat | undefined): string | undefined {
  if (calls.some(({ args, isCustomTool }) => typeof args === 'string' && !isCustomTool && isCutOff(args)))
    return "a tool call's arguments are cut off";
  if (!format || calls.length > 0) return undefined;
  const schema = jsonSchemaOf(format);
  // Any other caller has a parser that we cannot see, which may find or mend the JSON.
  if (!format.isAgents) return jsonDefect(text, schema);
  const value = parsed(text);
  const fits = value !== undefined && new Validator(schema as object).validate(value).valid;
  return fits ? undefined : 'it is not JSON that follows the schema';
}

export const forAccept = ({ text, calls }: WholeAnswer, raw: unknown): Omit<Answer, 'route'> => ({
  text,
  toolCalls: calls.map(({ id, name = '', args }) => ({
    id,
    name,
    input: typeof args === 'string' ? (parsed(args || '{}') ?? args) : args,
  })),
  raw,
});
