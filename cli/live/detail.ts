import { FallchainError } from '../../src/errors.ts';
import { type Endpoint, Refusal } from './ping.ts';

const LONGEST_DETAIL = 200;
/** Providers quote a key whole, cut short or starred out, so any word that shares this much with one goes. */
const SHARED_RUN = 4;
const UNSENDABLE =
  'Its key, headers or baseUrl cannot be sent; look for a line break, or a password in the URL.';

function runsOf(text: string): string[] {
  const count = Math.max(text.length - SHARED_RUN, 0) + 1;
  return Array.from({ length: count }, (_, start) => text.slice(start, start + SHARED_RUN));
}

function withoutSecrets(message: string, { url, headers }: Endpoint): string {
  const secrets = [...Object.values(headers), ...url.searchParams.values()];
  const runs = new Set(secrets.flatMap((secret) => runsOf(secret.replace(/^Bearer /, ''))));
  const words = message.slice(0, LONGEST_DETAIL).split(/\s+/);
  // The cut may have left the start of a key, too short to recognise.
  if (message.length > LONGEST_DETAIL) words[words.length - 1] = '…';
  return words
    .map((word) => (word && runsOf(word).some((run) => runs.has(run)) ? '[hidden]' : word))
    .join(' ');
}

/** Why a request failed, in words that hold nothing of its credentials. */
export function detailOf(error: unknown, endpoint: Endpoint): string {
  if (error instanceof Refusal) return withoutSecrets(error.message, endpoint);
  if (FallchainError.isInstance(error)) return error.message;
  // The messages of `fetch` quote the URL or the header that it could not send.
  const { cause } = error as { cause?: { code?: string } };
  return cause ? `The connection failed${cause.code ? ` (${cause.code})` : ''}.` : UNSENDABLE;
}
