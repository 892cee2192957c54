import type { RedisClient } from '../../integrations/redis/client.ts';
import { reasonOf } from '../../integrations/redis/exchange.ts';
import { CommandError } from '../failure.ts';

interface Connection {
  client: RedisClient & { connect(): Promise<unknown> };
  close(): void;
}

/** One try: a command that nobody is watching must fail, not reconnect. */
const OPENERS: Readonly<Record<string, (url: string) => Promise<Connection>>> = {
  async redis(url) {
    const { createClient } = await import('redis');
    const client = createClient({ url, socket: { reconnectStrategy: false } });
    // A socket that is still connecting is out of `destroy`'s reach.
    client.unref();
    return { client, close: () => client.isOpen && client.destroy() };
  },
  async ioredis(url) {
    const { Redis } = await import('ioredis');
    const client = new Redis(url, { lazyConnect: true, retryStrategy: null, disconnectTimeout: 0 });
    return { client, close: () => client.disconnect() };
  },
};

function isInstalled(name: string): boolean {
  try {
    return Boolean(import.meta.resolve(name));
  } catch {
    return false;
  }
}

function installedOpener(): (url: string) => Promise<Connection> {
  const found = Object.entries(OPENERS).find(([name]) => isInstalled(name));
  if (found) return found[1];
  throw new CommandError(
    'NO_REDIS_CLIENT',
    'This command needs a Redis client beside fallchain. Run "npm install redis" or "npm install ioredis".',
  );
}

/** Runs `work` on a connection of its own. No message quotes the URL, which may hold a password. */
export async function withRedis<Result>(
  written: string,
  timeoutSeconds: number,
  work: (client: RedisClient) => Promise<Result>,
): Promise<Result> {
  const url = URL.parse(written);
  if (!url?.host || !/^rediss?:$/.test(url.protocol) || !/^(\/\d*)?$/.test(url.pathname)) {
    throw new CommandError(
      'USAGE',
      '--redis must be a URL with the scheme redis or rediss, a host, and no path but a database number.',
    );
  }
  const open = installedOpener();
  const { promise: trouble, reject } = Promise.withResolvers<never>();
  let connection: Connection | undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    connection = await open(url.href);
    const { client } = connection;
    timer = setTimeout(reject, timeoutSeconds * 1000, { code: `no reply in ${timeoutSeconds} s` });
    // ioredis gives the cause in this event alone.
    client.on('error', reject);
    return await Promise.race([trouble, client.connect().then(() => work(client))]);
  } catch (error) {
    throw new CommandError('REDIS_UNAVAILABLE', `Cannot use Redis at ${url.host}: ${reasonOf(error)}.`);
  } finally {
    clearTimeout(timer);
    connection?.close();
  }
}
