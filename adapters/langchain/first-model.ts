import { BaseChatModel, type BaseChatModelCallOptions } from '@langchain/core/language_models/chat_models';
import type { MessageContent } from '@langchain/core/messages';
import type { LLMResult } from '@langchain/core/outputs';
import { FallchainError } from '../../src/index.ts';
import type { Route } from '../../src/internal.ts';
import { asConfigurable } from './internals.ts';
import type { Member } from './types.ts';

type Fields = Record<string, unknown>;

/**
 * A chat model that goes by the names of a chain's first model. LangChain's middleware and deepagents choose
 * prompts, cache markers and token counters by them.
 */
export abstract class NamedAsFirstModel<
  CallOptions extends BaseChatModelCallOptions,
> extends BaseChatModel<CallOptions> {
  protected abstract firstRoute(): Route<Member> | undefined;

  get #first(): (BaseChatModel & Fields) | undefined {
    return this.firstRoute()?.target.model as (BaseChatModel & Fields) | undefined;
  }

  override getName(suffix?: string): string {
    return this.name ? super.getName(suffix) : (this.#first?.getName(suffix) ?? super.getName(suffix));
  }

  /** A run takes its name from the last part. */
  override get lc_id(): string[] {
    return this.#first?.lc_id ?? super.lc_id;
  }

  get model(): string | undefined {
    return this.#first?.model as string | undefined;
  }

  get modelName(): string | undefined {
    return this.#first?.modelName as string | undefined;
  }

  /** Where the middleware looks for the provider of a model from `initChatModel`. */
  get _defaultConfig(): Fields | undefined {
    return this.#first && asConfigurable(this.#first)?.defaults;
  }

  override getNumTokens(content: MessageContent): Promise<number> {
    return this.#first?.getNumTokens(content) ?? super.getNumTokens(content);
  }

  getNumTokensFromMessages(...args: unknown[]): Promise<{ totalCount: number; countPerMessage: number[] }> {
    return this.#forward('getNumTokensFromMessages', args);
  }

  moderateContent(...args: unknown[]): Promise<unknown> {
    return this.#forward('moderateContent', args);
  }

  override _combineLLMOutput(...outputs: LLMResult['llmOutput'][]): LLMResult['llmOutput'] {
    return this.#first?._combineLLMOutput?.(...outputs);
  }

  async #forward<Result>(method: string, args: unknown[]): Promise<Result> {
    const own = this.#first?.[method];
    if (typeof own === 'function') return own.apply(this.#first, args);
    throw new FallchainError(
      'INVALID_CONFIG',
      `The chain's first model, ${this.getName()}, has no ${method}.`,
    );
  }
}
