/** The stored format, version 1. Fields may be added to it, but never changed or removed. */
import * as z from 'zod/mini';
import { FAILURE_CODES } from '../../src/classify/types.ts';
import { digest } from '../../src/digest.ts';

export const DEFAULT_PREFIX = 'fallchain';
/** How long an entry outlives its bench, or its last change. */
export const RETENTION_MS = 3_600_000;
export const LONGEST_BENCH_MS = 365 * 86_400_000;
/** The most entries that Redis keeps under one prefix. */
export const MAX_ENTRIES = 50_000;
/** The most entries that one exchange sends, or brings back. */
export const PAGE_SIZE = 250;
/** How long the holder of a lease has to start its probe before another instance may take the lease. */
export const TURN_MS = 500;
/** A running probe's lease. Its holder renews it, so a holder that dies frees the route this soon. */
export const RUNNING_MS = 3_000;
/** After this many unused turns, any instance may probe without asking first. */
export const MAX_PASSES = 2;

// The braces keep the keys in one cluster slot, as a script needs.
const nameOf = (prefix: string, part: string): string => `${prefix}:{v1}:${part}`;

export const keysOf = (prefix: string): string[] =>
  ['records', 'changes', 'expiry', 'meta'].map((part) => nameOf(prefix, part));

/** A tenant's name may be an address or a key, so only its hash leaves the process. */
export const hashScope = (scope: string): string => (scope === '' ? '' : `#${digest(scope)}`);

export const fieldOf = (hashedScope: string, routeId: string): string => `${hashedScope}|${routeId}`;

/** `#id`, for a route that has one. */
const idSuffixOf = (routeId: string): string => /@[0-9a-f]{16}(#.*)$/s.exec(routeId)?.[1] ?? '';

/** The stored name is `provider/model`. The field already holds the route's `#id`. */
export function storedNameOf({ route, routeId }: { route: string; routeId: string }): string {
  const suffix = idSuffixOf(routeId);
  return suffix && route.endsWith(suffix) ? route.slice(0, -suffix.length) : route;
}

const FIELD = /^(#[0-9a-f]{16}|)\|(.+)$/s;
const whole = z.int().check(z.nonnegative());

const leaseSchema = z.object({
  holder: z.string(),
  until: whole,
  passes: whole,
  running: z.optional(z.boolean()),
  yielded: z.optional(z.boolean()),
});
const failureSchema = z.object({
  id: z.string(),
  route: z.string(),
  code: z.enum(FAILURE_CODES),
  strikes: z.int().check(z.positive()),
  failedAt: whole,
  until: whole,
  afterOutput: z.boolean(),
  expiresAt: whole,
  lease: z.catch(z.optional(leaseSchema), undefined),
});
const valueSchema = z.union([z.object({ cleared: z.literal(true) }), failureSchema]);

export type Lease = z.output<typeof leaseSchema>;
export type SharedFailure = z.output<typeof failureSchema>;

/** What the fleet holds on one route, with its times on this process's clock. */
export interface SharedEntry {
  scope: string;
  routeId: string;
  /** Undefined once a success or a reset has cleared it. */
  failure: SharedFailure | undefined;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined for anything that this release would not have written. */
export function readEntry(
  field: string,
  text: string,
  redisNow: number,
  now: number,
): SharedEntry | undefined {
  const [, scope, routeId] = FIELD.exec(field) ?? [];
  const { data } = valueSchema.safeParse(parseJson(text));
  if (scope === undefined || routeId === undefined || !data) return undefined;
  if ('cleared' in data) return { scope, routeId, failure: undefined };
  if (data.until > redisNow + LONGEST_BENCH_MS) return undefined;
  const local = (time: number): number => time - redisNow + now;
  const { failedAt, until, expiresAt, lease } = data;
  const isLeaseSound = lease && lease.until <= Math.max(until, redisNow) + RUNNING_MS;
  const failure = {
    ...data,
    route: data.route + idSuffixOf(routeId),
    failedAt: Math.min(local(failedAt), now),
    until: until && local(until),
    expiresAt: local(expiresAt),
    lease: isLeaseSound ? { ...lease, until: local(lease.until) } : undefined,
  };
  return { scope, routeId, failure };
}
