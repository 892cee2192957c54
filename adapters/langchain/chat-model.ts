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
import { FallchainError } from '../../src/index.ts';
import { CHAIN_PROVIDER, type Route, StreamWalk, walkCall } from '../../src/internal.ts';
import { joinChunks, relayChunks, relayEvents, stampResult } from './answers.ts';
import { type Bound, bindConfig, bindToolsTo, tracedParams } from './bound.ts';
import { alwaysStreams, ChunksRequest, EventsRequest, GenerateRequest } from './chat-requests.ts';
import { NamedAsFirstModel } from './first-model.ts';
import { cancellingOnReturn, type WalkSlot } from './leaving.ts';
import { chainProfile, firstRouteOf } from './profile.ts';
import { chainsOfWrappers, FallbackRunnable } from './runnable.ts';
import { handlersOf, lsParamsOf, type OpenRun, RunFinder, readsEvents } from './tracing.ts';
import type { Call, Member, MemberChain, Options } from './types.ts';
import { asGiven, withSchema } from './variants.ts';

/** Members may come from any integration, so any of their options may be given. */
// biome-ignore lint/suspicious/noExplicitAny: only this index signature accepts option types declared as interfaces
export type FallbackCallOptions = BaseChatModelCallOptions & Record<string, any>;

/** LangChain hands the methods below only the call options, so the rest of a call rides along under this key. */
const CALL = Symbol('fallchain.call');

interface CallState extends WalkSlot {
  config?: RunnableConfig;
  run?: OpenRun;
}

type CallOptions = Options & { [CALL]?: CallState };

/** A chain as a chat model. A call is one run to LangChain, however many members it tries. */
export class FallbackChatModel extends NamedAsFirstModel<FallbackCallOptions> {
  readonly #chain: MemberChain;
  readonly #bound: Bound;

  constructor(chain: MemberChain, bound: Bound = { variant: asGiven }) {
    super({});
    this.#chain = chain;
    this.#bound = bound;
    chainsOfWrappers.set(this, chain);
  }

  static {
    // On an older host, the inherited method would throw a TypeError that names no cause.
    const { streamEvents, _streamChatModelEvents: hasEvents } =
      BaseChatModel.prototype as Partial<BaseChatModel>;
    if (!hasEvents) {
      FallbackChatModel.prototype.streamEvents = function (
        this: unknown,
        ...args: [unknown, { version?: string }?]
      ) {
        if (args[1]?.version) return Reflect.apply(streamEvents as () => unknown, this, args);
        throw new FallchainError(
          'INVALID_CONFIG',
          'streamEvents without a version needs a newer @langchain/core.',
        );
      } as BaseChatModel['streamEvents'];
    }
  }

  static override lc_name(): string {
    return 'FallbackChatModel';
  }

  _llmType(): string {
    return CHAIN_PROVIDER;
  }

  override get profile(): ModelProfile {
    return chainProfile(this.#chain);
  }

  override bindTools(tools: BindToolsInput[], options?: Partial<FallbackCallOptions>): FallbackChatModel {
    return new FallbackChatModel(this.#chain, bindToolsTo(this.#bound, tools, options ?? {}));
  }

  override withConfig(config: Partial<FallbackCallOptions>): FallbackChatModel {
    return new FallbackChatModel(this.#chain, bindConfig(this.#bound, config));
  }

  override withStructuredOutput = ((schema, config): Runnable => {
    const runnable = new FallbackRunnable(this.#chain, withSchema(this.#bound.variant, schema, config), true);
    return this.#bound.config ? runnable.withConfig(this.#bound.config) : runnable;
  }) as BaseChatModel['withStructuredOutput'];

  override getLsParams(options: Options): LangSmithParams {
    const route = this.firstRoute();
    return route ? lsParamsOf(route, options) : super.getLsParams(options);
  }

  override invocationParams(options?: Options): object {
    return tracedParams(this.#bound, this.firstRoute(), options);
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

  override _generateUncached(...args: Parameters<BaseChatModel['_generateUncached']>): Promise<LLMResult> {
    const [, options, config] = args;
    const { callbacks } = config;
    const state = (options as CallOptions)[CALL];
    if (state && callbacks && handlersOf(callbacks).some(readsEvents)) {
      const finder = new RunFinder(handlersOf(callbacks));
      state.run = finder;
      config.callbacks = Array.isArray(callbacks) ? [...callbacks, finder] : callbacks.copy([finder], false);
    }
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
    const first = run && this.firstRoute();
    if (first && alwaysStreams(first.target))
      return joinChunks(this._streamResponseChunks(messages, options, run));
    const request = new GenerateRequest(this.#call(messages, options), run);
    const served = await walkCall(this.#chain, request);
    const releasing = request.commit(run, served.chainId, served.attempt);
    if (releasing) await releasing;
    return stampResult(served);
  }

  override _streamResponseChunks(
    messages: BaseMessage[],
    options: CallOptions,
    run?: CallbackManagerForLLMRun,
  ): AsyncGenerator<ChatGenerationChunk> {
    const request = new ChunksRequest(this.#call(messages, options));
    const walk = new StreamWalk(this.#chain, request);
    if (options[CALL]) options[CALL].walk = walk;
    return relayChunks(walk, request, run, (options.promptIndex as number | undefined) ?? 0);
  }

  override async *_streamChatModelEvents(
    messages: BaseMessage[],
    options: CallOptions,
  ): AsyncGenerator<ChatModelStreamEvent> {
    const request = new EventsRequest(this.#call(messages, options));
    yield* relayEvents(new StreamWalk(this.#chain, request), request, options[CALL]?.run);
  }

  protected firstRoute(): Route<Member> | undefined {
    // The base class asks for a name before this one has its fields.
    return #chain in this ? firstRouteOf(this.#chain) : undefined;
  }

  #call(messages: BaseMessage[], given: CallOptions): Call<BaseMessage[]> {
    const { [CALL]: state, ...options } = given;
    const { variant } = this.#bound;
    const configurable = state?.config?.configurable;
    return { chain: this.#chain, variant, input: messages, messages, options, configurable, isModel: true };
  }
}
