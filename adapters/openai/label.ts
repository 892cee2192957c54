import type { OpenAI } from 'openai';
import { attachServed, type Served } from '../../src/internal.ts';

/** Makes `attemptsOf` and `servedBy` answer for a value that came from a chain. */
export function label(value: unknown, served: Served<OpenAI> | undefined): void {
  if (served) attachServed(value, served);
}
