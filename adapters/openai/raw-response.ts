import { Stream } from 'openai/core/streaming';
import { attachAttempts } from '../../src/internal.ts';
import type { Api, Reply } from './types.ts';

function eventStream(api: Api, stream: Stream<unknown>): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let chunks: AsyncIterator<unknown> | undefined;
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    chunks ??= stream[Symbol.asyncIterator]();
    const { done, value } = await chunks.next();
    const frame = done ? api.lastFrame : api.frame(value as never);
    if (frame) controller.enqueue(encoder.encode(frame));
    if (done) controller.close();
  };
  return new ReadableStream({ pull, cancel: () => stream.controller.abort() }, { highWaterMark: 0 });
}

/** For `asResponse()`. The walk has read the provider's body to judge it, so an equal one is written anew. */
export function rawResponse(api: Api, { data, props, attempts = [] }: Reply): Response {
  const { status, statusText, url } = props.response;
  const headers = new Headers(props.response.headers);
  for (const name of ['content-length', 'content-encoding', 'transfer-encoding']) headers.delete(name);
  const body = data instanceof Stream ? eventStream(api, data) : JSON.stringify(data);
  const response = new Response(body, { status, statusText, headers });
  attachAttempts(response, attempts);
  return Object.defineProperty(response, 'url', { value: url });
}
