import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Engine } from './engine.ts';
import { readIncoming } from './incoming.ts';
import type { Sink } from './play.ts';
import type { MockControls, MockOptions, Scripts } from './types.ts';

export interface MockServer extends MockControls, AsyncDisposable {
  /** Sockets that are open, idle keep-alive ones included. */
  readonly openConnections: number;
  /** Stops listening and drops every connection. */
  close(): Promise<void>;
}

function socketSink(response: ServerResponse): Sink {
  return {
    head: (status, headers) => response.writeHead(status, headers).flushHeaders(),
    write: (chunk) =>
      response.write(chunk) ? undefined : new Promise((resolve) => response.once('drain', resolve)),
    end: () => response.end(),
    // destroySoon sends what was written first, which a cut must not take back.
    destroy: () =>
      response.headersSent ? response.socket?.destroySoon() : response.socket?.resetAndDestroy(),
  };
}

async function handle(engine: Engine, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const content = await buffer(request).catch(() => undefined);
  if (content === undefined) return;
  const headers = Object.fromEntries(
    Object.entries(request.headers).map(([name, value]) => [name, `${value}`]),
  );
  const incoming = await readIncoming(engine.url + request.url, headers, content);
  try {
    const { hangUp } = engine.serve(incoming, socketSink(response));
    if (response.closed) hangUp();
    else response.once('close', hangUp);
  } catch (error) {
    response.destroy();
    throw error;
  }
}

/** A mock provider on a free port of 127.0.0.1. */
export async function startMockProvider(
  scripts: Scripts = {},
  options: MockOptions = {},
): Promise<MockServer> {
  const engine = new Engine(scripts, options);
  const server = createServer((request, response) => handle(engine, request, response));
  async function close(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
  const mock = Object.assign(engine, { openConnections: 0, close, [Symbol.asyncDispose]: close });
  server.on('connection', (socket) => {
    mock.openConnections++;
    socket.once('close', () => mock.openConnections--);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  engine.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return mock;
}
