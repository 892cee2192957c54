export { type FallbackChains, fallbackChains } from './chains.ts';
export type { MemberInput } from './member.ts';
export { fallbackMiddleware } from './middleware.ts';
export type { ProviderInput } from './providers.ts';
export type { Child, DelegateOptions, SubagentToolOptions } from './subagent-tool.ts';
export { withFallbacks } from './with-fallbacks.ts';
