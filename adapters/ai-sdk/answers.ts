import type { Answer } from '../../src/internal.ts';
import { isCutOff, jsonDefect, jsonValuesIn } from '../json-answer.ts';
import type { GenerateResult, Params, Part } from './types.ts';

/** A whole answer: a plain result's content, or all of a stream's parts. */
type Pieces = readonly (GenerateResult['content'][number] | Part)[];
type ToolCall = Extract<Part, { type: 'tool-call' }>;

const textOf = (pieces: Pieces): string =>
  pieces
    .map((piece) => (piece.type === 'text' ? piece.text : piece.type === 'text-delta' ? piece.delta : ''))
    .join('');

const isCallersTool = (piece: Pieces[number]): piece is ToolCall =>
  piece.type === 'tool-call' && !piece.providerExecuted;

/** OpenRouter's package puts `{}` in place of streamed arguments that stop short, so the deltas are read. */
function hasCutArguments(pieces: Pieces, { tools }: Params): boolean {
  const streamed = new Map<string, string>();
  return pieces.some((piece) => {
    if (piece.type === 'tool-input-delta')
      streamed.set(piece.id, (streamed.get(piece.id) ?? '') + piece.delta);
    if (!isCallersTool(piece)) return false;
    // A provider's own kind of tool may take free text.
    if (tools?.some(({ type, name }) => type === 'provider' && name === piece.toolName)) return false;
    return isCutOff((piece.input === '{}' && streamed.get(piece.toolCallId)) || piece.input);
  });
}

/** Middleware sees neither the caller's validator nor its repair hooks, so it refuses only what they could not mend. */
export function defectIn(pieces: Pieces, params: Params): string | undefined {
  const { responseFormat } = params;
  if (responseFormat?.type !== 'json' && !params.tools) return undefined;
  if (pieces.some(isCallersTool))
    return hasCutArguments(pieces, params) ? "a tool call's arguments are cut off" : undefined;
  // The provider has paused its own tool loop, and the JSON comes in a later step.
  if (
    pieces.findLast((piece) => piece.type === 'tool-call' || piece.type === 'tool-result')?.type ===
    'tool-call'
  )
    return undefined;
  return responseFormat?.type === 'json' ? jsonDefect(textOf(pieces), responseFormat.schema) : undefined;
}

export const answerIn = (pieces: Pieces, raw: unknown): Omit<Answer, 'route'> => ({
  text: textOf(pieces),
  toolCalls: pieces.filter(isCallersTool).map(({ toolCallId, toolName, input }) => ({
    id: toolCallId,
    name: toolName,
    input: isCutOff(input) ? input : (jsonValuesIn(input || '{}')[0] ?? input),
  })),
  raw,
});
