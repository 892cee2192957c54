import type { MockRequest } from './types.ts';

/** A request as a transport hands it over. `body` is missing if it could not be read. */
export type Incoming = Pick<MockRequest, 'url' | 'headers' | 'rawBody'> & Partial<Pick<MockRequest, 'body'>>;

/** Reads a JSON body, or the fields of an upload. */
export async function readIncoming(
  url: string,
  headers: MockRequest['headers'],
  content: string | Buffer<ArrayBuffer>,
): Promise<Incoming> {
  const incoming = { url, headers, rawBody: content.toString() };
  const type = headers['content-type'];
  try {
    if (!type?.startsWith('multipart/form-data')) return { ...incoming, body: JSON.parse(incoming.rawBody) };
    const form = await new Response(content, { headers: { 'content-type': type } }).formData();
    return { ...incoming, body: Object.fromEntries(form) };
  } catch {
    return incoming;
  }
}
