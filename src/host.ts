/** What an adapter is built from. `docs/adding-a-host.md` describes each name. */
export { Binder, type ModelFactory } from './chains/binder.ts';
export { namedChain } from './chains/chain.ts';
export type { Route } from './chains/route.ts';
export type { HistoryView } from './history/view.ts';
export { findCredentials } from './routing/credentials.ts';
export { StreamWalk } from './stream/stream-walk.ts';
export { walkCall } from './walk/plain-call.ts';
export type { AttemptContext, CallRequest, StreamRequest } from './walk/request.ts';
