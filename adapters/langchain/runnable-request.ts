import type { CallbackManager } from '@langchain/core/callbacks/manager';
import type { BaseLanguageModelInput } from '@langchain/core/language_models/base';
import { BaseMessage } from '@langchain/core/messages';
import { FallchainError } from '../../src/index.ts';
import type { Answer, CallRequest, ChunkSource, Route, StreamRequest } from '../../src/internal.ts';
import { messagesIn, messagesInPrompt } from './history/view.ts';
import { holdingTokens, TokenWatch } from './inner-models.ts';
import { hasOutput, noteGeneration } from './progress.ts';
import { type Attempt, MemberRequest, type Prepared } from './request.ts';
import { stateOf } from './state.ts';
import { handlersOf, showsTokens } from './tracing.ts';
import type { Call, Member } from './types.ts';
import { answerIn, forAccept } from './whole-answers.ts';

export async function* once<Value>(value: Value): AsyncGenerator<Value> {
  yield value;
}

const isBlank = (piece: unknown): boolean =>
  piece === '' || (BaseMessage.isInstance(piece) && !hasOutput(piece));

/** Structured output with `includeRaw`. */
interface WithRaw {
  raw: BaseMessage;
  parsed?: unknown;
}

const hasRaw = (value: unknown): value is WithRaw =>
  BaseMessage.isInstance((value as WithRaw | undefined)?.raw);

export type RunnableCall = Pick<Call<unknown>, 'chain' | 'variant' | 'input' | 'options' | 'isModel'>;

/** A call to members that are not plain chat models, each under a run of its own. */
abstract class RunnableRequest<Whole> extends MemberRequest<unknown> {
  /** Set if a model failed after a reader had seen some of its tokens. No other attempt may be made. */
  cut: { error: unknown } | undefined;
  readonly #watch: TokenWatch | undefined;

  constructor(call: RunnableCall) {
    const { input, options, isModel } = call;
    const watch = handlersOf(options.callbacks).some(showsTokens) ? new TokenWatch() : undefined;
    const callbacks = watch && (options.callbacks as CallbackManager).copy([watch]);
    super({
      ...call,
      messages: isModel ? messagesInPrompt(input as BaseLanguageModelInput) : messagesIn(input),
      options: callbacks ? { ...options, callbacks } : options,
      configurable: options.configurable,
    });
    this.#watch = watch;
  }

  override get idempotent(): boolean {
    return !this.#watch?.unfinished.size && super.idempotent;
  }

  observe(piece: unknown, attempt: Attempt): void {
    attempt.signs.output ||= !isBlank(piece);
    if (this.given.isModel && hasRaw(piece) && !stateOf(attempt).reader?.heard)
      noteGeneration({ message: piece.raw }, attempt, true);
  }

  override misfit(route: Route<Member>, sharesOrigin: boolean): string | undefined {
    return this.cut ? 'part of an answer has been shown' : super.misfit(route, sharesOrigin);
  }

  /** The walk calls this first for every failure, so it also notes whether the failure cut an answer short. */
  override isControlFlow(error: unknown): boolean {
    if (this.#watch?.unfinished.size) this.cut ??= { error };
    return super.isControlFlow(error);
  }

  /** Some parsers give nothing for an answer that they refuse, and `includeRaw` turns a refusal into null. */
  findDefect(whole: Whole): string | undefined {
    if (!this.given.isModel) return undefined;
    const pieces = this.piecesOf(whole);
    const includesRaw = pieces.some(hasRaw);
    return pieces.some((piece) => (includesRaw ? (piece as WithRaw).parsed : piece) != null)
      ? undefined
      : 'it does not follow the schema';
  }

  /** A result that is neither a message nor text is read as its JSON. */
  readAnswer(whole: Whole): Omit<Answer, 'route'> {
    const pieces = this.piecesOf(whole);
    const messages = pieces
      .map((piece) => (hasRaw(piece) ? piece.raw : piece))
      .filter(BaseMessage.isInstance);
    if (messages.length > 0) return forAccept(answerIn(messages), whole);
    const text = pieces.every((piece) => typeof piece === 'string')
      ? pieces.join('')
      : JSON.stringify(pieces.at(-1));
    return { text: text ?? '', toolCalls: [], raw: whole };
  }

  protected abstract piecesOf(whole: Whole): readonly unknown[];

  protected prepareRun(attempt: Attempt): Prepared<unknown> {
    // Under `retries` the walk comes back to the same route.
    if (this.cut) throw this.cut.error;
    const { isModel } = this.given;
    // A parser or a lambda may rightly return nothing, and the walk accepts an empty answer with this finish.
    if (!isModel) attempt.signs.finish = 'limit';
    const holds = this.#watch !== undefined && this.setting('commit') === 'complete';
    const call = this.prepare(
      attempt,
      holds ? (model) => holdingTokens(model, attempt.route.name) : undefined,
    );
    const { gate } = stateOf(attempt);
    // Only models ever run side by side.
    if (isModel && gate && call.options.callbacks)
      call.options.callbacks = gate.callbacks(call.options.callbacks);
    return call;
  }
}

export class InvokeRequest extends RunnableRequest<unknown> implements CallRequest<Member, unknown> {
  async call(attempt: Attempt): Promise<unknown> {
    const { member, input, options } = this.prepareRun(attempt);
    try {
      return await member.runnable.invoke(input, options);
    } catch (error) {
      return this.fail(attempt, error);
    }
  }

  protected piecesOf(result: unknown): unknown[] {
    return [result];
  }
}

export class TransformRequest
  extends RunnableRequest<readonly unknown[]>
  implements StreamRequest<Member, unknown>
{
  /** The failures that stand for a stream with no pieces, which is what the bare model would have given. */
  readonly emptyStreams = new Set<unknown>();

  open(attempt: Attempt): ChunkSource<unknown> {
    const { member, input, options } = this.prepareRun(attempt);
    const pieces = member.runnable.transform(once(input), options);
    return this.noting(attempt, this.given.isModel ? this.#parsed(pieces, attempt) : pieces);
  }

  protected piecesOf(pieces: readonly unknown[]): readonly unknown[] {
    return pieces;
  }

  /** A streaming parser passes over what is not JSON, so an answer in prose gives no piece at all. */
  async *#parsed(pieces: AsyncIterable<unknown>, { signs, route }: Attempt): AsyncGenerator<unknown> {
    yield* pieces;
    if (signs.output || (signs.finish ?? 'stop') !== 'stop') return;
    const message = `${route.name} gave an answer that does not follow the schema.`;
    const error = new FallchainError('INVALID_OUTPUT', message);
    this.emptyStreams.add(error);
    throw error;
  }
}
