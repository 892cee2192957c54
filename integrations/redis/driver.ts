/** A single, cluster or sentinel client of node-redis or ioredis. */
export interface RedisClient {
  on(event: string, listener: (...args: unknown[]) => void): unknown;
}

export interface Subscription {
  readonly started: Promise<unknown>;
  close(): void;
}

/** `ready` also stands for a change of server. */
export type ClientEvent = 'error' | 'reconnecting' | 'ready' | 'end';

/** What the store needs of any client. */
export interface Driver {
  /** The client's own events that go by another name here. */
  readonly otherEvents?: Readonly<Record<string, ClientEvent>>;
  /** An `idle` client opens its connection on the first command. */
  state(): 'ready' | 'idle' | 'connecting' | 'down';
  evaluate(command: 'eval' | 'evalSha', script: string, keys: string[], args: string[]): Promise<unknown>;
  /**
   * Opens one more connection, to one server: a cluster passes each message to all of its nodes. It never
   * reconnects, since a client's retry timers keep a process alive.
   */
  subscribe(channel: string, onMessage: (message: string) => void, onLost: () => void): Subscription;
}
