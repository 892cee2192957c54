import type { Driver, RedisClient, Subscription } from './driver.ts';

type Evaluate = (script: string, input: { keys: string[]; arguments: string[] }) => Promise<unknown>;

interface Base extends RedisClient {
  readonly isOpen: boolean;
  readonly isReady?: boolean;
  eval: Evaluate;
  evalSha: Evaluate;
}

/** From `createClient()`. The other two kinds hold one of these for each server. */
interface Single extends Base {
  readonly socketEpoch?: number;
  readonly options?: { socket?: object };
  duplicate(overrides: object): Single;
  connect(): Promise<unknown>;
  subscribe(channel: string, listener: (message: string) => void): Promise<unknown>;
  unref(): void;
  destroy(): void;
}

interface Cluster extends Base {
  readonly masters: readonly { client?: Single }[];
}

interface Sentinel extends Base {
  getMasterNode(): unknown;
  /** Not public, but the only way to the master's settings. Without it, the store polls. */
  _execute(isReadonly: false, use: (master: Single) => Promise<Single>): Promise<Single>;
}

/** What differs between the three kinds of client. */
interface Topology extends Pick<Driver, 'otherEvents' | 'state'> {
  /** A connected server, whose settings the subscriber copies. */
  server(): Promise<Single | undefined>;
}

function topologyOf(client: Single | Cluster | Sentinel): Topology | undefined {
  if ('masters' in client) {
    return {
      otherEvents: { connect: 'ready', disconnect: 'end' },
      state() {
        if (!client.isOpen) return 'down';
        // Early releases have no `isReady`.
        return (client.isReady ?? client.masters.length > 0) ? 'ready' : 'connecting';
      },
      server: async () => client.masters.find((node) => node.client?.isReady)?.client,
    };
  }
  if ('getMasterNode' in client) {
    return {
      otherEvents: { 'topology-change': 'ready' },
      state() {
        if (!client.isOpen) return 'down';
        return client.isReady ? 'ready' : 'connecting';
      },
      server: async () => client._execute(false, async (master) => master),
    };
  }
  if (!client.unref || !client.subscribe || !client.destroy) return undefined;
  return {
    state() {
      if (!client.isOpen) return 'down';
      if (client.isReady) return 'ready';
      return client.socketEpoch ? 'down' : 'connecting';
    },
    server: async () => client,
  };
}

function subscribe(
  topology: Topology,
  ...[channel, onMessage, onLost]: Parameters<Driver['subscribe']>
): Subscription {
  let subscriber: Single | undefined;
  let isClosed = false;
  async function start(): Promise<void> {
    const server = await topology.server();
    if (!server || isClosed) throw new Error('No node is connected');
    const socket = { ...server.options?.socket, reconnectStrategy: false, socketTimeout: undefined };
    subscriber = server.duplicate({ socket, pingInterval: undefined, clientSideCache: undefined });
    subscriber.on('error', onLost);
    subscriber.unref();
    await subscriber.connect();
    await subscriber.subscribe(channel, onMessage);
  }
  return {
    started: start(),
    close() {
      isClosed = true;
      if (subscriber?.isOpen) subscriber.destroy();
    },
  };
}

/** Undefined for anything but a client, cluster or sentinel of node-redis. */
export function nodeRedisDriver(client: Single | Cluster | Sentinel): Driver | undefined {
  const topology = typeof client.evalSha === 'function' && topologyOf(client);
  if (!topology) return undefined;
  return {
    ...topology,
    evaluate: (command, script, keys, args) => client[command](script, { keys, arguments: args }),
    subscribe: (...args) => subscribe(topology, ...args),
  };
}
