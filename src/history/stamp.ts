import type { Route } from '../chains/route.ts';
import { routeName } from '../config/entries.ts';
import { shortName } from './call-ids.ts';
import { type Client, type Dialect, dialectOf } from './dialects.ts';
import type { AttemptHistory } from './view.ts';

/** A route as the writer of turns. Routes with one stamp can read each other's turns as they are. */
export interface Writer {
  /**
   * Stored in users' histories: the format's version, four characters for the endpoint and dialect, and five
   * for the account. V8 interns parsed strings of up to ten characters, so a reloaded stamp compares quickly.
   */
  readonly stamp: string;
  readonly dialect: Dialect;
}

/** The stamp of a turn whose parts were written by several routes. It is foreign to all of them. */
export const MIXED = 'mixed';

const VERSION = '1';
const SITE_LENGTH = 4;
const ACCOUNT_LENGTH = 5;
const ID_SEPARATOR = '~fallchain-';

const writers: Record<Client['wire'], WeakMap<Route<unknown>, Writer>> = {
  chat: new WeakMap(),
  responses: new WeakMap(),
  anthropic: new WeakMap(),
  gemini: new WeakMap(),
};

export function writerOf(client: Client, route: Route<unknown>): Writer {
  const known = writers[client.wire];
  let writer = known.get(route);
  if (!writer) {
    const dialect = dialectOf(client, route);
    const site = shortName(`${dialect.name} ${route.endpoint ?? route.entry.provider}`).slice(0, SITE_LENGTH);
    const account = shortName(client.unnamed ? routeName(route.entry) : route.origin).slice(
      0,
      ACCOUNT_LENGTH,
    );
    writer = { stamp: VERSION + site + account, dialect };
    known.set(route, writer);
  }
  return writer;
}

/** Whether `other` names the writer's endpoint and dialect, under any account. */
export const sharesSite = ({ stamp }: Writer, other: unknown): boolean =>
  typeof other === 'string' && other.startsWith(stamp.slice(0, -ACCOUNT_LENGTH));

/** When a chain is a member of another, a turn bears the stamps of both. */
export const addStamp = (stamp: string, inner: unknown): string =>
  typeof inner === 'string' ? `${stamp} ${inner}` : stamp;

export const bears = (written: unknown, stamp: string): boolean =>
  written === stamp ||
  (typeof written === 'string' && written.length > stamp.length && written.includes(stamp));

/** Callers may save only a response's id, so the stamp is added to it. With nested chains, the outer one's is last. */
export const stampedId = (id: string, stamp: string): string => `${id}${ID_SEPARATOR}${stamp}`;

/** The first entry's ids get no stamp, unless an inner chain has added one that would be mistaken for ours. */
export const responseIdFor = (id: string, { stamp, isFirstEntry }: AttemptHistory): string =>
  isFirstEntry && !isStampedId(id) ? id : stampedId(id, stamp);

export const isStampedId = (id: unknown): boolean => typeof id === 'string' && id.includes(ID_SEPARATOR);

export function stampOfId(id: unknown): string | undefined {
  const at = typeof id === 'string' ? id.lastIndexOf(ID_SEPARATOR) : -1;
  return at < 0 ? undefined : (id as string).slice(at + ID_SEPARATOR.length);
}

/** The id as its route gave it. */
export function bareId(id: string): string {
  const at = id.lastIndexOf(ID_SEPARATOR);
  return at < 0 ? id : id.slice(0, at);
}
