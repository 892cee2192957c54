import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import type { BaseLanguageModelInput } from '@langchain/core/language_models/base';
import {
  BaseChatModel,
  type BaseChatModelCallOptions,
  type BindToolsInput,
  type LangSmithParams,
} from '@langchain/core/language_models/chat_models';
import type { ChatModelStreamEvent } from '@langchain/core/language_models/event';
import type { ModelProfile } from '@langchain/core/language_models/profile';
import type { AIMessageChunk, BaseMessage } from '@langchain/core/messages';
import type { ChatGenerationChunk, ChatResult, LLMResult } from '@langchain/core/outputs';
import { ensureConfig, mergeConfigs, type Runnable, type RunnableConfig } from '@langchain/core/runnables';
import { v7 } from '@langchain/core/utils/uuid';
import { allRoutes, CHAIN_PROVIDER, StreamWalk, walkCall } from '../../src/internal.ts';
import { joinChunks, relayChunks, relayEvents, stampResult } from './answers.ts';
import { type Bound, bindConfig, bindToolsTo, tracedParams } from './bound.ts';
import { alwaysStreams, ChunksRequest, EventsRequest, GenerateRequest } from './chat-requests.ts';
import { cancellingOnReturn, type WalkSlot } from './leaving.ts';
import { sharedProfile } from './profile.ts';
import { chainsOfWrappers, FallbackRunnable } from './runnable.ts';
import { handlersOf, nameRun } from './tracing.ts';
import type { MemberChain, Options } from './types.ts';
import { asGiven, type Variant, withSchema } from './variants.ts';

/** Members may come from any integration, so any of their options may be given. */
// biome-ignore lint/suspicious/noExplicitAny: only this index signature accepts option types declared as interfaces
export type FallbackCallOptions = BaseChatModelCallOptions & Record<string, any>;

/** LangChain hands the methods below only the call options, so the rest of a call rides along under this key. */
const CALL = Symbol('fallchain.call');

interface CallState extends WalkSlot {
  config?: RunnableConfig;
}

type CallOptions = Options & { [CALL]?: CallState };

/** A chain as a chat model. A call is one run to LangChain, however many members it tries. */
export class FallbackChatModel extends BaseChatModel<FallbackCallOptions> {
  readonly #chain: MemberChain;
  readonly #bound: Bound;

  constructor(chain: MemberChain, bound: Bound = { variant: asGiven }) {
    super({});
    this.#chain = chain;
    this.#bound = bound;
    chainsOfWrappers.set(this, chain);
  }

  static override lc_name(): string {
    return 'FallbackChatModel';
  }

  _llmType(): string {
    return CHAIN_PROVIDER;
  }

  override get profile(): ModelProfile {
    return sharedProfile(this.#chain);
  }

  override bindTools(tools: BindToolsInput[], options?: Partial<FallbackCallOptions>): FallbackChatModel {
    return new FallbackChatModel(this.#chain, bindToolsTo(this.#bound, tools, options ?? {}));
  }

  override withConfig(config: Partial<FallbackCallOptions>): FallbackChatModel {
    return new FallbackChatModel(this.#chain, bindConfig(this.#bound, config));
  }

  override withStructuredOutput = ((schema, config): Runnable => {
    const runnable = new FallbackRunnable(this.#chain, withSchema(this.#bound.variant, schema, config));
    return this.#bound.config ? runnable.withConfig(this.#bound.config) : runnable;
  }) as BaseChatModel['withStructuredOutput'];

  override getLsParams({ stop }: Options): LangSmithParams {
    return { ls_model_type: 'chat', ls_provider: CHAIN_PROVIDER, ls_stop: stop as string[] | undefined };
  }

  override invocationParams(): object {
    return tracedParams(this.#bound);
  }

  /** Other options may hold keys, in headers or MCP servers, that only a member knows how to redact. */
  override _getCallOptionsForTracing({ stop, tool_choice }: Options): Options {
    return { stop, tool_choice };
  }

  override _separateRunnableConfigFromCallOptionsCompat(given?: CallOptions): [RunnableConfig, Options] {
    const { config: bound } = this.#bound;
    const options = bound ? mergeConfigs(bound, ensureConfig(given)) : given;
    const [config, callOptions] = super._separateRunnableConfigFromCallOptionsCompat(options);
    const state = given?.[CALL] ?? {};
    state.config = config;
    (callOptions as CallOptions)[CALL] = state;
    return [config, callOptions];
  }

  /** The event path is given no run manager, so the run's id is fixed here. */
  override _generateUncached(...args: Parameters<BaseChatModel['_generateUncached']>): Promise<LLMResult> {
    const [, , config] = args;
    if (config.callbacks) config.runId ??= v7();
    return super._generateUncached(...args);
  }

  override _streamIterator(input: BaseLanguageModelInput, options?: Options): AsyncGenerator<AIMessageChunk> {
    const state: CallState = {};
    return cancellingOnReturn(super._streamIterator(input, { ...options, [CALL]: state }), state);
  }

  async _generate(
    messages: BaseMessage[],
    options: Options,
    run?: CallbackManagerForLLMRun,
  ): Promise<ChatResult> {
    const chain = this.#chain;
    if (run && allRoutes(chain.binder, chain.spec()).some(({ target }) => alwaysStreams(target))) {
      return joinChunks(this._streamResponseChunks(messages, options, run));
    }
    const served = await walkCall(chain, new GenerateRequest(...this.#request(messages, options)));
    nameRun(run, served);
    return stampResult(served);
  }

  override _streamResponseChunks(
    messages: BaseMessage[],
    options: CallOptions,
    run?: CallbackManagerForLLMRun,
  ): AsyncGenerator<ChatGenerationChunk> {
    const walk = new StreamWalk(this.#chain, new ChunksRequest(...this.#request(messages, options)));
    if (options[CALL]) options[CALL].walk = walk;
    return relayChunks(walk, run, (options.promptIndex as number | undefined) ?? 0);
  }

  override async *_streamChatModelEvents(
    messages: BaseMessage[],
    options: CallOptions,
  ): AsyncGenerator<ChatModelStreamEvent> {
    const config = options[CALL]?.config;
    const walk = new StreamWalk(this.#chain, new EventsRequest(...this.#request(messages, options)));
    yield* relayEvents(walk, { runId: config?.runId, handlers: handlersOf(config?.callbacks) });
  }

  #request(
    messages: BaseMessage[],
    given: CallOptions,
  ): [Variant, BaseMessage[], Options, Options['configurable']] {
    const { [CALL]: state, ...options } = given;
    const configurable = state?.config?.configurable;
    return [this.#bound.variant, messages, options, configurable];
  }
}
