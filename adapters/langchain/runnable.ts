import { CallbackManager, type CallbackManagerForChainRun } from '@langchain/core/callbacks/manager';
import { AIMessage, AIMessageChunk, type BaseMessage } from '@langchain/core/messages';
import { ensureConfig, patchConfig, Runnable, type RunnableConfig } from '@langchain/core/runnables';
import { attemptsOf } from '../../src/index.ts';
import { attachAttempts, attachServed, type Served, StreamWalk, walkCall } from '../../src/internal.ts';
import { stampResponseId } from './history/stamps.ts';
import { cancellingOnReturn, type WalkSlot } from './leaving.ts';
import { copyWith } from './overlay.ts';
import { metadataOf } from './request.ts';
import { InvokeRequest, once, type RunnableCall, TransformRequest } from './runnable-request.ts';
import { stateOf } from './state.ts';
import type { Member, MemberChain, Options, Variant } from './types.ts';

/** The chain behind each wrapper, for a child to inherit. */
export const chainsOfWrappers = new WeakMap<object, MemberChain>();

const isAnswer = (value: unknown): value is BaseMessage =>
  AIMessage.isInstance(value) || AIMessageChunk.isInstance(value);

/** A copy, since a lambda may return the same message to every caller. */
function stamped(message: BaseMessage, served: Served<Member>, isFirst: boolean): BaseMessage {
  const response_metadata: Record<string, unknown> = { ...message.response_metadata };
  // Joining chunks joins the strings in their metadata, so only the first names its route.
  if (isFirst) response_metadata.fallchain = metadataOf(served, response_metadata);
  stampResponseId(response_metadata, served.attempt.fitting);
  return copyWith(message, { response_metadata });
}

/** Structured output with `includeRaw`. */
const holdsAnswer = (value: unknown): value is { raw: BaseMessage } =>
  isAnswer((value as { raw?: unknown } | null | undefined)?.raw);

/** Marks a result, or each chunk of one stream, with who gave it. */
function marker<Output>(served: Served<Member>): (output: unknown) => Output {
  let messages = 0;
  return (output) => {
    let marked = output;
    if (isAnswer(output)) marked = stamped(output, served, messages++ === 0);
    else if (holdsAnswer(output))
      marked = copyWith(output, { raw: stamped(output.raw, served, messages++ === 0) });
    attachServed(marked, served);
    return marked as Output;
  };
}

/** The walk would name an earlier failure, but a reader who saw part of an answer needs to know what cut it. */
function surfaced(error: unknown, { cut }: InvokeRequest | TransformRequest): unknown {
  if (!cut || cut.error === error) return error;
  attachAttempts(cut.error, attemptsOf(error));
  return cut.error;
}

/** The environment can turn a tracer on, and each attempt would then be a trace of its own. */
const isTraced = ({ callbacks, runId }: Options): boolean =>
  Boolean(callbacks ?? runId ?? CallbackManager.configure());

const asChildOf = (run: CallbackManagerForChainRun | undefined, config: Options | undefined): Options =>
  patchConfig({ ...config, runId: undefined }, { callbacks: run?.getChild() });

/** A chain of runnables. It has a run of its own, around its members', only when a callback is listening. */
export class FallbackRunnable<Input, Output> extends Runnable<Input, Output> {
  lc_namespace = ['fallchain'];
  readonly #chain: MemberChain;
  readonly #variant: Variant;
  readonly #isModel: boolean;

  /** `isModel` says that each member is a chat model with a schema. */
  constructor(chain: MemberChain, variant: Variant, isModel = false) {
    super({});
    this.#chain = chain;
    this.#variant = variant;
    this.#isModel = isModel;
    chainsOfWrappers.set(this, chain);
  }

  static override lc_name(): string {
    return 'FallbackRunnable';
  }

  async invoke(input: Input, options?: Partial<RunnableConfig>): Promise<Output> {
    const config = ensureConfig(options) as Options;
    if (!isTraced(config)) return this.#invoke(input, config);
    return this._callWithConfig(
      (_: Input, own?: RunnableConfig, run?: CallbackManagerForChainRun) =>
        this.#invoke(input, asChildOf(run, own as Options)),
      input,
      config,
    );
  }

  override _streamIterator(input: Input, options?: Partial<RunnableConfig>): AsyncGenerator<Output> {
    const config = ensureConfig(options) as Options;
    const slot: WalkSlot = {};
    const chunks = isTraced(config)
      ? this._transformStreamWithConfig<Input, Output>(
          once(input),
          (_, run, own) => this.#stream(input, asChildOf(run, own as Options), slot),
          config,
        )
      : this.#stream(input, config, slot);
    return cancellingOnReturn(chunks, slot);
  }

  #call(input: Input, options: Options): RunnableCall {
    return { chain: this.#chain, variant: this.#variant, input, options, isModel: this.#isModel };
  }

  async #invoke(input: Input, config: Options): Promise<Output> {
    const request = new InvokeRequest(this.#call(input, config));
    try {
      const served = await walkCall(this.#chain, request);
      await stateOf(served.attempt).gate?.release();
      return marker<Output>(served)(served.result);
    } catch (error) {
      throw surfaced(error, request);
    }
  }

  async *#stream(input: Input, config: Options, slot: WalkSlot): AsyncGenerator<Output> {
    const request = new TransformRequest(this.#call(input, config));
    const walk = new StreamWalk(this.#chain, request);
    slot.walk = walk;
    try {
      const served = await walk.open();
      await stateOf(served.attempt).gate?.release();
      const mark = marker<Output>(served);
      for await (const chunk of walk) yield mark(chunk);
    } catch (error) {
      if (!request.emptyStreams.has(error)) throw surfaced(error, request);
    }
  }
}
