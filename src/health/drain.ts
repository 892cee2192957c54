/** A drain is stored as a bench of a route id that no route has, so it holds for every key and tenant. */
const PREFIX = 'drained:';

/** `route` is `provider/model`, with or without `#id`. */
export const drainKeyOf = (route: string): string => PREFIX + route;

export const isDrain = ({ routeId }: { routeId: string }): boolean => routeId.startsWith(PREFIX);
