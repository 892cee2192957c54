import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { isAdjustable } from './identity.ts';
import { overlay } from './overlay.ts';

type Send = (request: { stream?: boolean; input?: unknown }, ...rest: unknown[]) => Promise<unknown>;

interface Reply {
  type?: string;
  error?: { message?: string } | null;
  response?: Reply;
}

/** Overlays the object that builds and sends requests. `ChatOpenAI` holds one for each of its two APIs. */
export function overlaySenders(
  model: BaseChatModel,
  changes: (sender: BaseChatModel) => object,
): BaseChatModel {
  const { completions, responses } = model as { completions?: BaseChatModel; responses?: BaseChatModel };
  if (!completions || !responses) return overlay(model, changes(model));
  return overlay(model, {
    completions: overlaySenders(completions, changes),
    responses: overlaySenders(responses, changes),
  });
}

function throwErrorIn(reply: Reply | undefined): void {
  const error = reply?.error;
  if (error)
    throw Object.assign(new Error(error.message ?? 'The provider answered with an error.'), { error });
}

async function* throwingOnFailedResponse(events: AsyncIterable<Reply>): AsyncGenerator<Reply> {
  for await (const event of events) {
    if (event.type === 'response.failed') throwErrorIn(event.response);
    yield event;
  }
}

/** The integrations drop an error that comes with status 200, and with it the cause. */
function revealing(send: Send): Send {
  return async function (this: unknown, request, ...rest) {
    const reply = await send.call(this, request, ...rest);
    if (request.stream && request.input) return throwingOnFailedResponse(reply as AsyncIterable<Reply>);
    throwErrorIn(reply as Reply);
    return reply;
  };
}

interface GoogleClient {
  generateContentStream?(...args: unknown[]): Promise<{ response: Promise<unknown> }>;
}

/** Google's integration ignores this promise, so a broken or aborted stream would end the process. */
function handlingRejections(sender: BaseChatModel): object | undefined {
  const { client } = sender as { client?: GoogleClient };
  const open = client?.generateContentStream?.bind(client);
  if (!client || !open) return undefined;
  const generateContentStream = async (...args: unknown[]): Promise<unknown> => {
    const opened = await open(...args);
    opened.response.catch(() => {});
    return opened;
  };
  return { client: overlay(client, { generateContentStream }) };
}

/** A view of the model that never retries by itself and hides no error. */
export function withoutRetries(model: BaseChatModel): BaseChatModel {
  // Other models get only the call option `maxRetries: 0`.
  if (!isAdjustable(model)) return model;
  return overlaySenders(model, (sender) => ({
    // Google's integration ignores the call option `maxRetries`, and Mistral's reads this field.
    caller: overlay(sender.caller, { maxRetries: 0 }),
    maxRetries: 0,
    ...handlingRejections(sender),
    completionWithRetry: revealing((sender as unknown as { completionWithRetry: Send }).completionWithRetry),
  }));
}
