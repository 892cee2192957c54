import type { ClientEvent, Driver, RedisClient } from './driver.ts';

const EVENTS = { error: 'error', reconnecting: 'reconnecting', ready: 'ready', end: 'end' } as const;

type Handlers = Record<ClientEvent, (cause: unknown) => void>;

const handlersByClient = new WeakMap<RedisClient, Set<Handlers>>();

/**
 * Returns the function that stops listening. The client gets one listener for each event, which is never
 * removed: once node-redis has lost its last listener, those added later hear nothing.
 */
export function listenTo(client: RedisClient, { otherEvents }: Driver, handlers: Handlers): () => void {
  const all = handlersByClient.get(client) ?? new Set<Handlers>();
  if (!handlersByClient.has(client)) {
    handlersByClient.set(client, all);
    for (const [name, event] of Object.entries({ ...EVENTS, ...otherEvents })) {
      client.on(name, (cause) => {
        for (const each of all) each[event](cause);
      });
    }
  }
  all.add(handlers);
  return () => all.delete(handlers);
}
