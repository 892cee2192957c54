/** `fallchain/host`, and what only the bundled adapters need. It is no public entry. */
export { type Adopt, Binder, type ModelFactory } from './chains/binder.ts';
export { allRoutes, type Chain, type ChainSpec, inlineChain, namedChain } from './chains/chain.ts';
export { createRoute, type ModelFacts, type Route } from './chains/route.ts';
export { buildRouteList, type RouteList } from './chains/route-list.ts';
export { bindingError, NO_KEY, type RouteRequest } from './chains/route-request.ts';
export { clamp } from './clamp.ts';
export { diagnose, diagnoseError } from './classify/index.ts';
export type { Diagnosis } from './classify/types.ts';
export { parseRouteSettings } from './config/index.ts';
export { CHAIN_PROVIDER } from './config/types.ts';
export { delegate } from './delegation/delegate.ts';
export {
  childInstructions,
  describeSubagentTool,
  type SubagentOptions,
  TASK_DESCRIPTION,
} from './delegation/subagent-tool.ts';
export { inlineFallbacks } from './fallbacks.ts';
export * from './history/index.ts';
export {
  type Credentials,
  findCredentials,
  isCredential,
} from './routing/credentials.ts';
export { isShareable } from './routing/headers.ts';
export { assertHoldable } from './stream/hold-back.ts';
export { StreamWalk } from './stream/stream-walk.ts';
export { attachAttempts, attachServed } from './walk/attempts-of.ts';
export { walkCall } from './walk/plain-call.ts';
export type * from './walk/request.ts';
