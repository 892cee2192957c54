import { BaseCallbackHandler } from '@langchain/core/callbacks/base';
import type { CallbackManagerForLLMRun, Callbacks } from '@langchain/core/callbacks/manager';
import type { LangSmithParams } from '@langchain/core/language_models/chat_models';
import type { ChatGenerationChunk } from '@langchain/core/outputs';
import type { Route } from '../../src/internal.ts';
import { asConfigurable, metadataOfRun } from './internals.ts';
import type { Member, Options } from './types.ts';

export const handlersOf = (callbacks: Callbacks | undefined): BaseCallbackHandler[] =>
  (Array.isArray(callbacks) ? (callbacks as BaseCallbackHandler[]) : callbacks?.handlers) ?? [];

type Reader = BaseCallbackHandler & {
  lc_prefer_streaming?: boolean;
  lc_prefer_chat_model_stream_events?: boolean;
};

export const readsEvents = (handler: Reader): boolean => handler.lc_prefer_chat_model_stream_events === true;

/** The handler passes tokens on to someone who is reading them now, as LangGraph's and `streamEvents`' do. */
export const showsTokens = (handler: Reader): boolean =>
  handler.lc_prefer_streaming === true || readsEvents(handler);

export const TRACER_NAME = 'langchain_tracer';

/**
 * With LangSmith turned on by the environment, LangChain adds its tracer to each run that has no handler of this
 * name. A member's own run would then be traced, and priced, beside the chain's.
 */
class NoTracer extends BaseCallbackHandler {
  name = TRACER_NAME;
  override awaitHandlers = true;
  updateFromRunTree(): void {}
  getRunTreeWithTracingConfig(): void {}
}

// Not `fromMethods`: that draws a random name, which workerd forbids while a module loads.
export const NO_TRACER: BaseCallbackHandler = new NoTracer();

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

/** Learns the id of a run for the event path, which is given no run manager. */
export class RunFinder extends BaseCallbackHandler implements OpenRun {
  readonly name = 'FallchainRunFinder';
  override awaitHandlers = true;
  readonly handlers: readonly BaseCallbackHandler[];
  runId: string | undefined;

  constructor(handlers: readonly BaseCallbackHandler[]) {
    super();
    this.handlers = handlers;
  }

  override handleChatModelStart(_model: unknown, _messages: unknown, runId: string): void {
    this.runId = runId;
  }
}

/** What the route's own run would tell tracers, which price a run by these keys. */
export function lsParamsOf({ target: { model }, entry }: Route<Member>, options: Options): LangSmithParams {
  const named = { ls_model_type: 'chat', ls_provider: entry.provider, ls_model_name: entry.model } as const;
  try {
    return model && !asConfigurable(model) ? Object.assign(named, model.getLsParams(options)) : named;
  } catch {
    // Some integrations validate a whole request here.
    return named;
  }
}

/** A run starts under the first route's name, before anyone knows who will answer. */
export function nameRun(run: OpenRun, chainId: string, route: Route<Member>, isFirst: boolean): void {
  const { ls_stop, ...params } = isFirst ? { ls_stop: undefined } : lsParamsOf(route, route.target.bound);
  const named = { ...params, fallchain_chain: chainId, fallchain_route: route.name };
  for (const metadata of metadataOfRun(run)) if (metadata) Object.assign(metadata, named);
}
