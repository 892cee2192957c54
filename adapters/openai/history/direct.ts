import type { Body, FinalOptions } from '../types.ts';
import { chatHistory } from './chat.ts';
import { responsesHistory } from './responses.ts';
import { BodyHistory } from './view.ts';

// Calls that go to one provider are not fitted, but may hold what a chain has stamped.

/** Token counts and compaction take a history too. */
export function withoutStamps(options: FinalOptions): FinalOptions {
  const { path, body } = options;
  const form = path === '/chat/completions' ? chatHistory : path.startsWith('/responses') && responsesHistory;
  if (!form || typeof body !== 'object' || body === null) return options;
  return { ...options, body: new BodyHistory(form, body as Body).sendable(body as Body) };
}
