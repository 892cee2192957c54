import { FallchainError } from '../../src/errors.ts';
import type { RedisClient } from './driver.ts';
import { DEFAULT_PREFIX } from './format.ts';
import { FleetStore, type RedisStore } from './store.ts';

export type { RedisClient, RedisStore };

export interface RedisStoreOptions {
  /** Instances with the same prefix are one fleet. `fallchain` unless given. */
  prefix?: string | undefined;
}

/** A misspelt option would join this instance to the default fleet, so it is refused. */
function prefixOf(options: RedisStoreOptions): string {
  const { prefix = DEFAULT_PREFIX, ...others } = Object(options) as Record<string, unknown>;
  if (typeof prefix === 'string' && prefix.trim() !== '' && Object.keys(others).length === 0) return prefix;
  throw new FallchainError(
    'INVALID_CONFIG',
    'The options of redisStore are { prefix }, with text that is not blank.',
  );
}

const stores = new WeakMap<RedisClient, Map<string, FleetStore>>();

/**
 * Health that a fleet shares through Redis or Valkey. Requests read it from memory. One client and prefix
 * have one store, so a call on each request opens no further connection.
 */
export function redisStore(client: RedisClient, options: RedisStoreOptions = {}): RedisStore {
  const prefix = prefixOf(options);
  const byPrefix = stores.get(client) ?? new Map<string, FleetStore>();
  const existing = byPrefix.get(prefix);
  if (existing && !existing.isClosed) return existing;
  const store = new FleetStore(client, prefix);
  stores.set(client, byPrefix.set(prefix, store));
  return store;
}
