import { FallchainError } from '../../src/errors.ts';

/** A client from `createClient()` of node-redis, or `new Redis()` of ioredis. */
export interface RedisClient {
  on(event: string, listener: (...args: unknown[]) => void): unknown;
  duplicate(...args: never[]): unknown;
}

interface NodeRedis extends RedisClient {
  readonly isOpen: boolean;
  readonly isReady: boolean;
  readonly socketEpoch?: number;
  readonly options?: { socket?: object; keyPrefix?: unknown };
  duplicate(overrides: object): NodeRedis;
  eval(script: string, input: { keys: string[]; arguments: string[] }): Promise<unknown>;
  evalSha(sha: string, input: { keys: string[]; arguments: string[] }): Promise<unknown>;
  connect(): Promise<unknown>;
  subscribe(channel: string, listener: (message: string) => void): Promise<unknown>;
  unref(): void;
  destroy(): void;
}

interface IoRedis extends RedisClient {
  readonly status: string;
  readonly isCluster?: boolean;
  readonly options: { keyPrefix?: string };
  readonly stream?: { unref(): void; destroy(): void };
  duplicate(overrides: object): IoRedis;
  call(command: string, args: (string | number)[]): Promise<unknown>;
  connect(): Promise<unknown>;
  subscribe(channel: string): Promise<unknown>;
  disconnect(): void;
}

export interface Subscription {
  readonly started: Promise<unknown>;
  close(): void;
}

/** What the store needs of either client. */
export interface Driver {
  /** The client puts this before keys, but not before channels. */
  readonly keyPrefix: string;
  /** An `idle` client opens its connection on the first command. */
  state(): 'ready' | 'idle' | 'connecting' | 'down';
  evaluate(command: 'eval' | 'evalSha', script: string, keys: string[], args: string[]): Promise<unknown>;
  /** Opens a second connection. It never reconnects, since a client's retry timers keep a process alive. */
  subscribe(channel: string, onMessage: (message: string) => void, onLost: () => void): Subscription;
}

function nodeRedisDriver(client: NodeRedis): Driver {
  return {
    keyPrefix: String(client.options?.keyPrefix ?? ''),
    state() {
      if (!client.isOpen) return 'down';
      if (client.isReady) return 'ready';
      return client.socketEpoch ? 'down' : 'connecting';
    },
    evaluate: (command, script, keys, args) => client[command](script, { keys, arguments: args }),
    subscribe(channel, onMessage, onLost) {
      const socket = { ...client.options?.socket, reconnectStrategy: false, socketTimeout: undefined };
      const subscriber = client.duplicate({ socket, pingInterval: undefined, clientSideCache: undefined });
      subscriber.on('error', onLost);
      subscriber.unref();
      return {
        started: subscriber.connect().then(() => subscriber.subscribe(channel, onMessage)),
        close() {
          if (subscriber.isOpen) subscriber.destroy();
        },
      };
    },
  };
}

function ioRedisDriver(client: IoRedis): Driver {
  return {
    keyPrefix: client.options.keyPrefix ?? '',
    state() {
      if (client.status === 'ready') return 'ready';
      if (client.status === 'wait') return 'idle';
      return client.status === 'connecting' || client.status === 'connect' ? 'connecting' : 'down';
    },
    evaluate: (command, script, keys, args) =>
      client.call(command.toLowerCase(), [script, keys.length, ...keys, ...args]),
    subscribe(channel, onMessage, onLost) {
      const subscriber = client.duplicate({ lazyConnect: true, retryStrategy: null });
      subscriber.on('error', onLost);
      subscriber.on('end', onLost);
      subscriber.on('connect', () => subscriber.stream?.unref());
      subscriber.on('message', (_channel, message) => onMessage(String(message)));
      return {
        started: subscriber.connect().then(() => subscriber.subscribe(channel)),
        close() {
          if (subscriber.status === 'end') return;
          subscriber.disconnect();
          // A polite close waits on a server that may be hanging.
          subscriber.stream?.destroy();
        },
      };
    },
  };
}

export function driverOf(client: RedisClient): Driver {
  const shape = Object(client) as Partial<NodeRedis & IoRedis>;
  if (typeof shape.status === 'string' && shape.call && !shape.isCluster)
    return ioRedisDriver(client as IoRedis);
  if (shape.evalSha && shape.unref && shape.subscribe && shape.destroy)
    return nodeRedisDriver(client as NodeRedis);
  throw new FallchainError(
    'INVALID_CONFIG',
    client instanceof Promise
      ? 'redisStore was given a promise. Await it, and pass the client.'
      : 'redisStore takes a client from createClient() of redis or new Redis() of ioredis, version 5 or later: no URL, pool or cluster.',
  );
}
