import type { OpenAI } from 'openai';
import { allRoutes, bareId, stampOfId, writerOf } from '../../../src/internal.ts';
import type { Providers } from '../providers.ts';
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

/** A call about a stored response that a backup wrote. */
export interface StoredResponse {
  readonly stamp: string;
  /** The call's path, with the id as its provider knows it. */
  readonly path: string;
  /** Undefined if no chain has that route any more. */
  readonly holder: { readonly provider: string; readonly client: OpenAI } | undefined;
}

export function storedResponseIn(providers: Providers, path: string): StoredResponse | undefined {
  if (!path.startsWith('/responses/')) return undefined;
  const id = path.split('/')[2] as string;
  const stamp = stampOfId(id);
  if (stamp === undefined) return undefined;
  const route = providers
    .chains()
    .flatMap((chain) => allRoutes(chain.binder, chain.spec()))
    .find((each) => writerOf(responsesHistory.client, each).stamp === stamp);
  const holder = route && { provider: route.entry.provider, client: route.target };
  return { stamp, path: path.replace(id, () => bareId(id)), holder };
}
