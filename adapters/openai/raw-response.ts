import { Stream } from 'openai/core/streaming';
import { label } from './label.ts';
import type { Api, Reply } from './types.ts';

const encoder = new TextEncoder();

function frameOf({ namesEvents }: Api, chunk: unknown): Uint8Array {
  if (chunk instanceof Uint8Array) return chunk;
  const name = namesEvents ? `event: ${encodeURI(Object(chunk).type ?? 'message')}\n` : '';
  return encoder.encode(`${name}data: ${JSON.stringify(chunk)}\n\n`);
}

function bytesOf(api: Api, stream: Stream<unknown>): ReadableStream<Uint8Array> {
  let chunks: AsyncIterator<unknown> | undefined;
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    chunks ??= stream[Symbol.asyncIterator]();
    const { done, value } = await chunks.next();
    if (!done) return controller.enqueue(frameOf(api, value));
    if (!api.namesEvents) controller.enqueue(encoder.encode('data: [DONE]\n\n'));
    controller.close();
  };
  return new ReadableStream({ pull, cancel: () => stream.controller.abort() }, { highWaterMark: 0 });
}

/** For `asResponse()` and speech. The walk has read the provider's body to judge it, so an equal one is written anew. */
export function rawResponse(api: Api, { data, props, served }: Reply): Response {
  const { status, statusText, url } = props.response;
  const headers = new Headers(props.response.headers);
  for (const name of ['content-length', 'content-encoding', 'transfer-encoding']) headers.delete(name);
  const body =
    data instanceof Stream ? bytesOf(api, data) : typeof data === 'string' ? data : JSON.stringify(data);
  const response = new Response(body, { status, statusText, headers });
  label(response, served);
  return Object.defineProperty(response, 'url', { value: url });
}
