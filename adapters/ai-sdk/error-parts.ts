import { InvalidResponseDataError, JSONParseError, TypeValidationError } from 'ai';

// The `error` parts that do not mean that the answer has failed.

/** A field that holds a piece of an answer, or an error. */
const MEANINGFUL =
  /"(?:error|content|text|delta|arguments|partial_json|reasoning\w*|thinking)":(?!null|""|\{"(?:role|content)|\{\}|\[\])|"type":"[^"]*(?:error|fail)/;

/** The package could not read a chunk that holds nothing, such as a proxy's ping. It reports that and reads on. */
export function isStrayChunk(error: unknown): boolean {
  // Text with none of these characters is not a piece of a broken JSON chunk.
  if (JSONParseError.isInstance(error)) return !/[{}"]/.test(error.text) && !/err|fail/i.test(error.text);
  if (!TypeValidationError.isInstance(error)) return false;
  return !MEANINGFUL.test(JSON.stringify(error.value) ?? '');
}

/** The openai-compatible package reports a missing finish marker as an error that carries no data. */
export const isMissingFinish = (error: unknown): boolean =>
  InvalidResponseDataError.isInstance(error) && error.data == null;
