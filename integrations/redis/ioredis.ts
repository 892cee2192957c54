import type { Driver, RedisClient } from './driver.ts';

type Command = (...args: (string | number)[]) => { exec(): Promise<[Error | null, unknown][]> };

/** `Redis`, with or without sentinels, or `Cluster`. */
interface IoRedis extends RedisClient {
  readonly status: string;
  readonly stream?: { unref(): void; destroy(): void };
  /** A cluster has it. */
  nodes?(role: 'master'): IoRedis[];
  duplicate(overrides: object): IoRedis;
  pipeline(): { eval: Command; evalsha: Command };
  connect(): Promise<unknown>;
  subscribe(channel: string): Promise<unknown>;
  disconnect(): void;
}

const ONE_TRY = {
  lazyConnect: true,
  retryStrategy: null,
  sentinelRetryStrategy: null,
  failoverDetector: false,
};

/** Undefined for anything but an ioredis client. */
export function ioRedisDriver(client: IoRedis): Driver | undefined {
  if (typeof client.status !== 'string' || typeof client.pipeline !== 'function') return undefined;
  return {
    state() {
      if (client.status === 'ready') return 'ready';
      if (client.status === 'wait') return 'idle';
      return client.status === 'connecting' || client.status === 'connect' ? 'connecting' : 'down';
    },
    // Under `enableAutoPipelining`, version 5 takes a script for its key and batches it for the wrong node of a
    // cluster, which fails the app's own commands in that batch. A pipeline of its own keeps it out.
    async evaluate(command, script, keys, args) {
      const pipeline = client.pipeline();
      const queued = pipeline[command === 'eval' ? 'eval' : 'evalsha'](script, keys.length, ...keys, ...args);
      const [[error, reply] = []] = await queued.exec();
      if (error) throw error;
      return reply;
    },
    subscribe(channel, onMessage, onLost) {
      const server = client.nodes ? client.nodes('master').find(({ status }) => status === 'ready') : client;
      if (!server) return { started: Promise.reject(new Error('No node is connected')), close() {} };
      const subscriber = server.duplicate(ONE_TRY);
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
