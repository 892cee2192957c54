import { text } from 'node:stream/consumers';
import { readCompletion } from '../../adapters/openai/chat/read.ts';
import { isOpenAiUrl } from '../../adapters/openai/hosts.ts';
import { unwrap } from '../../src/classify/unwrap.ts';
import { FallchainError } from '../../src/errors.ts';
import type { RawFailure } from '../../src/index.ts';
import {
  type AttemptContext,
  type CallRequest,
  diagnose,
  diagnoseError,
  NO_KEY,
} from '../../src/internal.ts';

const MAX_TOKENS = 16;
const MAX_REPLY_BYTES = 1024 * 1024;

export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
}

/** A reply that is no answer. Its message is the provider's own text. */
export class Refusal extends Error {
  readonly reply: RawFailure;

  constructor(reply: RawFailure, message = [...unwrap(reply.body).messages][0] ?? '') {
    super(message);
    this.reply = reply;
  }
}

/** Of an entry's options only the headers are sent: the rest are in some host's own spelling. */
export function endpointOf(baseUrl: string, apiKey: string | undefined, ownHeaders: unknown): Endpoint {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/?$/, '/chat/completions');
  const own = Object.entries(Object(ownHeaders)).flatMap(([name, value]) =>
    value === null ? [] : [[name.toLowerCase(), String(value)]],
  );
  return { url, headers: { authorization: `Bearer ${apiKey ?? NO_KEY}`, ...Object.fromEntries(own) } };
}

async function* upToLimit(response: Response): AsyncIterable<Uint8Array> {
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw new FallchainError('TRANSPORT', 'The reply is larger than 1 MB.');
    yield chunk;
  }
}

function completionIn(body: string): object | undefined {
  try {
    const parsed = JSON.parse(body);
    return Array.isArray(parsed.choices) && !parsed.error ? parsed : undefined;
  } catch {
    return undefined;
  }
}

async function call({ route, adjustments, signal }: AttemptContext<Endpoint>): Promise<object> {
  const { url, headers } = route.target;
  const limitField =
    adjustments?.maxTokensField ?? (isOpenAiUrl(url.href) ? 'max_completion_tokens' : 'max_tokens');
  const response = await fetch(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json' },
    body: JSON.stringify({
      model: route.entry.model,
      messages: [{ role: 'user', content: 'Say OK.' }],
      [limitField]: adjustments?.maxTokens ?? MAX_TOKENS,
    }),
    // A redirect would carry the route's own headers to another host.
    redirect: 'manual',
    signal,
  });
  const { status } = response;
  const reply = { status, headers: response.headers, body: await text(upToLimit(response)) };
  if (status >= 300 && status < 400) throw new Refusal(reply, 'A redirect; put its target in baseUrl.');
  const completion = response.ok ? completionIn(reply.body) : undefined;
  if (completion) return completion;
  const saysWhy = !response.ok || unwrap(reply.body).failed;
  throw new Refusal(reply, saysWhy ? undefined : 'The reply is no chat completion; check baseUrl.');
}

/** The smallest chat request that shows a route to work, on `fetch` so that it needs no host package. */
export const PING: CallRequest<Endpoint, object> = {
  call,
  controls: () => ({ maxTokens: MAX_TOKENS }),
  observe(completion, { signs }) {
    const error = readCompletion(completion, signs);
    if (error) throw new Refusal({ status: 200, body: { error } });
  },
  diagnose: (error) => (error instanceof Refusal ? diagnose(error.reply) : diagnoseError(error)),
};
