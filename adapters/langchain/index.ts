export type { CallSettings } from '../arguments.ts';
export { type FallbackChains, fallbackChains, type ProviderInput } from './chains.ts';
export type { FallbackCallOptions, FallbackChatModel } from './chat-model.ts';
export type { Child, DelegateOptions, SubagentToolOptions } from './subagent-tool.ts';
export type { FallchainMetadata } from './types.ts';
export { type MemberInput, withFallbacks } from './with-fallbacks.ts';
