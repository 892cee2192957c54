import type { RedisClient } from '../../integrations/redis/driver.ts';
import { reasonOf } from '../../integrations/redis/exchange.ts';
import { CommandError } from '../failure.ts';

export interface RedisOptions {
  redis: string;
  sentinel?: string;
  /** Seconds. */
  timeout: number;
}

interface Connection {
  client: RedisClient & { connect(): Promise<unknown> };
  send(command: string, ...args: string[]): Promise<unknown>;
  close(): void;
}

/** One try: a command that nobody is watching must fail, not reconnect. */
const OPENERS: Readonly<Record<string, (url: string) => Promise<Connection>>> = {
  async redis(url) {
    const { createClient } = await import('redis');
    const client = createClient({ url, socket: { reconnectStrategy: false } });
    // A socket that is still connecting is out of `destroy`'s reach.
    client.unref();
    return {
      client,
      send: (...words) => client.sendCommand(words),
      close: () => client.isOpen && client.destroy(),
    };
  },
  async ioredis(url) {
    // Early releases of version 5 have no export named `Redis`.
    const Redis = (await import('ioredis')).default.default;
    const client = new Redis(url, { lazyConnect: true, retryStrategy: null, disconnectTimeout: 0 });
    return {
      client,
      send: (command, ...args) => client.call(command, args),
      close: () => client.disconnect(),
    };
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
async function withServer<Result>(
  url: URL,
  timeoutSeconds: number,
  work: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  const connection = await installedOpener()(url.href);
  const { promise: trouble, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(reject, timeoutSeconds * 1000, { code: `no reply in ${timeoutSeconds} s` });
  try {
    // ioredis gives the cause in this event alone.
    connection.client.on('error', reject);
    return await Promise.race([trouble, connection.client.connect().then(() => work(connection))]);
  } catch (cause) {
    const error = new CommandError(
      'REDIS_UNAVAILABLE',
      `Cannot use Redis at ${url.host}: ${reasonOf(cause)}.`,
    );
    throw Object.assign(error, { cause });
  } finally {
    clearTimeout(timer);
    connection.close();
  }
}

function urlOf(option: string, written: string): URL {
  const url = URL.parse(written);
  if (url?.host && /^rediss?:$/.test(url.protocol) && /^(\/\d*)?$/.test(url.pathname)) return url;
  throw new CommandError(
    'USAGE',
    `${option} must be a URL with the scheme redis or rediss, a host, and no path but a database number.`,
  );
}

/** The same scheme, credentials and database on another server. A cluster leaves out a host that is the same. */
function movedTo(url: URL, host: string, port: string): URL {
  const hostname = host.includes(':') ? `[${host}]` : host;
  return Object.assign(new URL(url), { hostname: hostname || url.hostname, port });
}

/** With a sentinel, the host of `url` is the name of the master. */
async function masterOf(url: URL, sentinel: URL, timeoutSeconds: number): Promise<URL> {
  const address = await withServer(sentinel, timeoutSeconds, ({ send }) =>
    send('SENTINEL', 'get-master-addr-by-name', url.hostname),
  );
  if (Array.isArray(address)) return movedTo(url, String(address[0]), String(address[1]));
  throw new CommandError(
    'REDIS_UNAVAILABLE',
    `The sentinel at ${sentinel.host} has no master named ${url.hostname}. With --sentinel, the host in --redis is the master's name.`,
  );
}

/** Runs `work` on the server that holds the fleet's keys. In a cluster, any node can say which that is. */
export async function withRedis<Result>(
  { redis, sentinel, timeout }: RedisOptions,
  work: (client: RedisClient) => Promise<Result>,
): Promise<Result> {
  const given = urlOf('--redis', redis);
  const url = sentinel ? await masterOf(given, urlOf('--sentinel', sentinel), timeout) : given;
  const run = (on: URL): Promise<Result> => withServer(on, timeout, ({ client }) => work(client));
  return run(url).catch((error: Error) => {
    const [, host = '', port] = /^MOVED \d+ (.*):(\d+)$/.exec(Object(error.cause).message) ?? [];
    return port ? run(movedTo(url, host, port)) : Promise.reject(error);
  });
}
