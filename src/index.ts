export type { ChainSpec } from './chains/chain.ts';
export type { RouteRequest } from './chains/route-request.ts';
export { classifyFailure } from './classify/index.ts';
export { type Classification, FAILURE_CODES, type FailureCode, type RawFailure } from './classify/types.ts';
export type { PinInput } from './config/index.ts';
export { ConfigError, type ConfigInput, type PolicyInput } from './config/index.ts';
export type { ChainConfig, Config, Entry, Pin, Policy, RoleConfig, RouteSettings } from './config/types.ts';
export {
  type ChildChain,
  type ChildChainInput,
  type ChildChainReason,
  resolveChildChain,
} from './delegation/child-chain.ts';
export type { Delegated, Dispatch } from './delegation/delegate.ts';
export { resolveRole, rolesOf } from './delegation/roles.ts';
export { type ErrorCode, FallchainError } from './errors.ts';
export type { AttemptRecord, Candidate, SwitchEvent, Telemetry } from './events.ts';
export { createFallbacks, type Fallbacks, type FallbacksOptions, type InlineOptions } from './fallbacks.ts';
export { memoryStore } from './health/memory-store.ts';
export type { BenchedRoute } from './health/status.ts';
export type { HealthRecord, HealthStore } from './health/store.ts';
export type { Logger } from './logger.ts';
export type { RuntimeOptions } from './options.ts';
export type { RunOptions, RunTask } from './run.ts';
export { attemptsOf, type ServedBy, servedBy } from './walk/attempts-of.ts';
export type { Answer } from './walk/request.ts';
