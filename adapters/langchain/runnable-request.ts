import type { CallbackManager } from '@langchain/core/callbacks/manager';
import { BaseMessage } from '@langchain/core/messages';
import type { AttemptContext, CallRequest, ChunkSource, Route, StreamRequest } from '../../src/internal.ts';
import { messagesIn } from './history/view.ts';
import { guardStreams, TokenWatch } from './inner-models.ts';
import { hasOutput } from './progress.ts';
import { MemberRequest, type ModelView, type Prepared } from './request.ts';
import { handlersOf, showsTokens } from './tracing.ts';
import type { Member, MemberChain, Options } from './types.ts';
import type { Variant } from './variants.ts';

type Attempt = AttemptContext<Member>;

export async function* once<Value>(value: Value): AsyncGenerator<Value> {
  yield value;
}

const isBlank = (piece: unknown): boolean =>
  piece === '' || (BaseMessage.isInstance(piece) && !hasOutput(piece));

/** A call to members that are not chat models, each under a run of its own. */
export class RunnableRequest
  extends MemberRequest<unknown>
  implements CallRequest<Member, unknown>, StreamRequest<Member, unknown>
{
  /** The failure of a model whose first tokens a reader has seen. Nothing may follow them. */
  cut: { error: unknown } | undefined;
  readonly #watch: TokenWatch | undefined;
  readonly #holdsTokens: boolean;

  constructor(chain: MemberChain, variant: Variant, input: unknown, config: Options) {
    const watch = handlersOf(config.callbacks).some(showsTokens) ? new TokenWatch() : undefined;
    const callbacks = watch && (config.callbacks as CallbackManager).copy([watch]);
    super(variant, input, callbacks ? { ...config, callbacks } : config, config.configurable);
    this.#watch = watch;
    this.#holdsTokens = watch !== undefined && chain.fallbacks.config.policy.commit === 'complete';
  }

  call(attempt: Attempt): Promise<unknown> {
    const { member, input, options } = this.#prepare(attempt, this.#watch !== undefined);
    return member.runnable.invoke(input, options);
  }

  open(attempt: Attempt): ChunkSource<unknown> {
    const { member, input, options } = this.#prepare(attempt, true);
    return member.runnable.transform(once(input), options) as AsyncIterator<unknown>;
  }

  observe(piece: unknown, { signs }: Attempt): void {
    signs.output ||= !isBlank(piece);
  }

  override misfit(route: Route<Member>): string | undefined {
    return this.cut ? 'part of an answer has been shown' : super.misfit(route);
  }

  /** The walk asks this of every failure, which makes it the moment to see whether one cut an answer. */
  override isControlFlow(error: unknown): boolean {
    if (this.#watch?.unfinished.size) this.cut ??= { error };
    return super.isControlFlow(error);
  }

  protected messagesIn(input: unknown): readonly BaseMessage[] {
    return messagesIn(input);
  }

  #prepare(attempt: Attempt, streams: boolean): Prepared<unknown> {
    // Under `retries` the walk comes back to the same route.
    if (this.cut) throw this.cut.error;
    // Nothing is a proper result of a parser or a lambda, so it never counts as an empty answer.
    attempt.signs.finish = 'limit';
    return this.prepare(attempt, streams ? this.#viewFor(attempt.route) : undefined);
  }

  #viewFor({ target, entry, name }: Route<Member>): ModelView | undefined {
    const holds = this.#holdsTokens;
    const requiresFinish = entry.requireFinish ?? target.sendsFinish;
    return requiresFinish || holds
      ? (model) => guardStreams(model, { route: name, requiresFinish, holds })
      : undefined;
  }
}
