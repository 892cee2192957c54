import type { RedisClient } from './client.ts';

const EVENTS = ['error', 'reconnecting', 'ready', 'end'] as const;

type Handlers = Record<(typeof EVENTS)[number], (cause: unknown) => void>;

const handlersByClient = new WeakMap<RedisClient, Set<Handlers>>();

/**
 * Returns the function that stops listening. The client gets one listener for each event, which is never
 * removed: once node-redis has lost its last listener, those added later hear nothing.
 */
export function listenTo(client: RedisClient, handlers: Handlers): () => void {
  const all = handlersByClient.get(client) ?? new Set<Handlers>();
  if (!handlersByClient.has(client)) {
    handlersByClient.set(client, all);
    for (const event of EVENTS) {
      client.on(event, (cause) => {
        for (const each of all) each[event](cause);
      });
    }
  }
  all.add(handlers);
  return () => all.delete(handlers);
}
