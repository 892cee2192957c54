import type { Answer } from '../../src/internal.ts';
import { isCutOff, jsonDefect } from '../json-answer.ts';
import { schemaIn } from './body.ts';
import { parsedOrText } from './errors.ts';
import type { Attempt, Body, LanguageApi, WrittenCall } from './types.ts';

const isCut = ({ takesJson, text }: WrittenCall): boolean =>
  takesJson && typeof text === 'string' && isCutOff(text);

/** Why the caller could not use this whole answer. `validate` is the check that the client's helper will make. */
export function defectIn(
  language: LanguageApi,
  answer: object,
  body: Body,
  { signs, adjustments }: Attempt,
  validate: (() => unknown) | undefined,
): string | undefined {
  if (signs.refusal || signs.finish === 'limit' || signs.finish === 'filtered') return undefined;
  // Any tool call has set `unresumable`, so an answer of plain text needs no second look.
  if (!validate && !signs.unresumable && !adjustments?.jsonMode) return undefined;
  const written = language.writtenIn(answer as never);
  if (written.some(({ calls }) => calls.some(isCut))) return "a tool call's arguments are cut off";
  try {
    validate?.();
  } catch {
    return "the client's validator refuses it";
  }
  // In JSON mode the provider no longer holds the model to the schema.
  if (!adjustments?.jsonMode) return undefined;
  const schema = schemaIn(language.formatOf(body));
  return written
    .map(({ text, calls }) => (calls.length > 0 ? undefined : jsonDefect(text, schema)))
    .find(Boolean);
}

/** The first choice, for the `accept` option. */
export function answerOf(
  language: LanguageApi | undefined,
  answer: unknown,
  raw: unknown,
): Omit<Answer, 'route'> {
  const { text, calls } = language?.writtenIn(answer as never)[0] ?? {
    text: transcriptIn(answer),
    calls: [],
  };
  const toolCalls = calls.map(({ id, name, text: written, takesJson }) => ({
    id,
    name,
    input: takesJson ? parsedOrText(written || '{}') : written,
  }));
  return { text, toolCalls, raw };
}

function transcriptIn(answer: unknown): string {
  const text = typeof answer === 'string' ? answer : Object(answer).text;
  return typeof text === 'string' ? text : '';
}
