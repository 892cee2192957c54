import type { Route } from '../chains/route.ts';
import { runsToolsOfItsWire } from './dialects.ts';
import { bears, sharesSite, type Writer } from './stamp.ts';
import type { Need } from './view.ts';

/** A route that is being considered, and what is needed of its chain to judge it. */
export interface RouteInChain {
  readonly route: Route<unknown>;
  readonly writer: Writer;
  readonly firstEntry: Route<unknown>;
  readonly first: Writer;
  isInChain(stamp: string): boolean;
}

const heldElsewhere = (what: string): string => `${what} is held by another provider or account`;

/** Why the route cannot meet this need, if it cannot. */
export function unmet(need: Need, inChain: RouteInChain): string | undefined {
  const { route, writer, firstEntry, first } = inChain;
  if ('upload' in need) {
    return route.origin === (need.owner ?? firstEntry).origin ? undefined : heldElsewhere(need.upload);
  }
  if ('held' in need) {
    const stamp = need.stamp ?? first.stamp;
    // A key that is no longer in the chain was most likely rotated, and its account lives on at that endpoint.
    const holds = bears(stamp, writer.stamp) || (sharesSite(writer, stamp) && !inChain.isInChain(stamp));
    return holds ? undefined : heldElsewhere(need.held);
  }
  // The request was written for the first entry, and its provider knows better than our table what it takes.
  if (writer.stamp === first.stamp) return undefined;
  if ('unsendable' in need) return `cannot take ${need.unsendable}`;
  if ('input' in need) {
    return writer.dialect.refuses?.includes(need.input) ? `cannot take ${need.input} input` : undefined;
  }
  const runsIt =
    sharesSite(writer, first.stamp) ||
    (writer.dialect.name === first.dialect.name && runsToolsOfItsWire(writer.dialect, route.endpoint));
  return runsIt ? undefined : 'cannot take a provider-run tool';
}
