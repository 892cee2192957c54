import {
  BaseCallbackHandler,
  callbackHandlerPrefersChatModelStreamEvents,
  callbackHandlerPrefersStreaming,
} from '@langchain/core/callbacks/base';
import type { CallbackManagerForLLMRun, Callbacks } from '@langchain/core/callbacks/manager';
import type { ChatGenerationChunk } from '@langchain/core/outputs';
import type { Run } from '@langchain/core/tracers/base';
import type { Served } from '../../src/internal.ts';
import { isKnownIntegration } from './identity.ts';
import type { Member } from './types.ts';

export const handlersOf = (callbacks: Callbacks | undefined): BaseCallbackHandler[] =>
  (Array.isArray(callbacks) ? (callbacks as BaseCallbackHandler[]) : callbacks?.handlers) ?? [];

/** The handler passes tokens on to someone who is reading them now, as LangGraph's and `streamEvents`' do. */
export const showsTokens = (handler: BaseCallbackHandler): boolean =>
  Boolean(callbackHandlerPrefersStreaming(handler) || callbackHandlerPrefersChatModelStreamEvents(handler));

/**
 * With LangSmith turned on by the environment, LangChain adds its tracer to each run that has no handler of this
 * name. A member's own run would then be traced, and priced, beside the chain's.
 */
export const NO_TRACER: BaseCallbackHandler = Object.assign(BaseCallbackHandler.fromMethods({}), {
  name: 'langchain_tracer',
  awaitHandlers: true,
  updateFromRunTree(): void {},
  getRunTreeWithTracingConfig(): void {},
});

export function reportToken(
  run: CallbackManagerForLLMRun,
  chunk: ChatGenerationChunk,
  prompt: number,
): Promise<void> {
  const position = { prompt, completion: chunk.generationInfo?.completion ?? 0 };
  return run.handleLLMNewToken(chunk.text, position, undefined, undefined, undefined, { chunk });
}

/** A run that has started. */
export interface OpenRun {
  readonly runId?: string | undefined;
  readonly handlers: readonly BaseCallbackHandler[];
}

/** The name by which the integration's own runs go, whatever the config calls its provider. */
function tracedProvider({ model }: Member): string | undefined {
  try {
    return model && isKnownIntegration(model) ? model.getLsParams({}).ls_provider : undefined;
  } catch {
    // Some integrations validate a whole request here.
    return undefined;
  }
}

/** A run starts before anyone knows who will answer. Tracers price it by these keys when it ends. */
export function nameRun(run: OpenRun | undefined, { attempt, chainId }: Served<Member>): void {
  if (!run?.runId) return;
  const { entry, target, name } = attempt.route;
  const named = {
    ls_provider: tracedProvider(target) ?? entry.provider,
    ls_model_name: entry.model,
    fallchain_chain: chainId,
    fallchain_route: name,
  };
  // A run manager hands this protected field to handlers with each token.
  const { metadata } = run as { metadata?: object };
  if (metadata) Object.assign(metadata, named);
  for (const handler of run.handlers) {
    const traced = (handler as { getRunById?(id: string): Run | undefined }).getRunById?.(run.runId);
    if (traced?.extra?.metadata) Object.assign(traced.extra.metadata, named);
  }
}
