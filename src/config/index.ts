export { parsePin } from './delegation.ts';
export type { HostRules } from './host-rules.ts';
export type * from './input.ts';
export { type ParseOptions, parseConfig } from './parse.ts';
export { DEFAULT_POLICY, POLICY_KEYS, parsePolicy } from './policy.ts';
export { ConfigError, type ConfigProblem } from './problems.ts';
export { parseRouteSettings } from './route-settings.ts';
