import { Engine } from './engine.ts';
import { type Incoming, readIncoming } from './incoming.ts';
import type { Playback, Sink } from './play.ts';
import type { MockControls, MockOptions, Scripts } from './types.ts';

export interface MockProvider extends MockControls {
  /** Answers every URL itself and opens no socket. */
  readonly fetch: typeof fetch;
}

/** Stands in for a socket's buffers. */
const BUFFER = { highWaterMark: 64 * 1024, size: (chunk: Uint8Array) => chunk.byteLength };
const encoder = new TextEncoder();

function resetError(): TypeError {
  const cause = Object.assign(new Error('read ECONNRESET'), { code: 'ECONNRESET', syscall: 'read' });
  return new TypeError('fetch failed', { cause });
}

function cutError(): TypeError {
  const cause = Object.assign(new Error('other side closed'), {
    name: 'SocketError',
    code: 'UND_ERR_SOCKET',
  });
  return new TypeError('terminated', { cause });
}

function respond(engine: Engine, incoming: Incoming, signal: AbortSignal | undefined): Promise<Response> {
  const response = Promise.withResolvers<Response>();
  let body: ReadableStreamDefaultController<Uint8Array> | undefined;
  let drained: (() => void) | undefined;
  let playback: Playback | undefined;

  function release(): void {
    signal?.removeEventListener('abort', abort);
    playback?.hangUp();
  }
  function fail(error: unknown): void {
    release();
    if (body) body.error(error);
    else response.reject(error);
  }
  function abort(): void {
    fail(signal?.reason);
  }

  const sink: Sink = {
    head(status, headers) {
      const start = (controller: typeof body): void => {
        body = controller;
      };
      const stream = new ReadableStream({ start, pull: () => drained?.(), cancel: release }, BUFFER);
      response.resolve(new Response(stream, { status, headers }));
    },
    write(chunk) {
      body?.enqueue(encoder.encode(chunk));
      if ((body?.desiredSize ?? 0) > 0) return undefined;
      return new Promise<void>((resolve) => {
        drained = resolve;
      });
    },
    end() {
      release();
      body?.close();
    },
    destroy: () => fail(body ? cutError() : resetError()),
  };
  signal?.addEventListener('abort', abort);
  try {
    playback = engine.serve(incoming, sink);
  } catch (error) {
    fail(error);
  }
  // A script's function may have aborted the call while it was being served.
  if (signal?.aborted) release();
  return response.promise;
}

/** A mock provider with no socket. Its `fetch` fails as Node's does, and its waits obey fake timers. */
export function createMockProvider(scripts: Scripts = {}, options: MockOptions = {}): MockProvider {
  const engine = new Engine(scripts, options);
  async function mockFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
    // The signal stays off the Request, which would follow it only until it is garbage collected.
    const signal = init?.signal ?? (input instanceof Request ? input.signal : undefined);
    const request = new Request(input, { ...init, signal: null });
    const content = typeof init?.body === 'string' ? init.body : Buffer.from(await request.arrayBuffer());
    const incoming = await readIncoming(request.url, Object.fromEntries(request.headers), content);
    signal?.throwIfAborted();
    return respond(engine, incoming, signal);
  }
  return Object.assign(engine, { fetch: mockFetch });
}
