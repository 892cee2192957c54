import { FallchainError } from '../../src/errors.ts';
import type { Driver, RedisClient } from './driver.ts';
import { ioRedisDriver } from './ioredis.ts';
import { nodeRedisDriver } from './node-redis.ts';

export function driverOf(client: RedisClient): Driver {
  const driver = ioRedisDriver(Object(client)) ?? nodeRedisDriver(Object(client));
  if (driver) return driver;
  throw new FallchainError(
    'INVALID_CONFIG',
    client instanceof Promise
      ? 'redisStore was given a promise. Await it, and pass the client.'
      : 'redisStore takes a client, cluster or sentinel of redis or ioredis, version 5 or later: no URL or pool.',
  );
}
