import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { BaseMessage } from '@langchain/core/messages';
import type { Runnable, RunnableConfig } from '@langchain/core/runnables';
import type { AttemptRecord } from '../../src/index.ts';
import type { Chain, Controls, Route } from '../../src/internal.ts';
import type { JsonFormat } from './json-format.ts';

/** A call's options: LangChain's config keys beside each integration's own. */
export type Options = RunnableConfig & Record<string, unknown>;

/** Which of a model's streams have been seen to end with a finish reason. */
export interface FinishMarkers {
  afterText: boolean;
  afterCalls: boolean;
}

/** A chain's member, ready to call. */
export interface Member {
  /** What the user gave. */
  readonly source: Runnable;
  /** The same, with overlays on the models inside it. */
  readonly runnable: Runnable;
  /** The chat model inside, if there is exactly one. */
  readonly model: BaseChatModel | undefined;
  /** Set if the model's own run would add nothing to ours, so that it can be called below its callbacks. */
  readonly direct: BaseChatModel | undefined;
  /** The call options bound to the model. */
  readonly bound: Options;
  /** The model comes from an integration that is known to end each stream with a finish reason. */
  readonly sendsFinish: boolean;
  /** Set if the model comes from an integration that the adapter does not know. */
  readonly markers: FinishMarkers | undefined;
  /** The request settings that are fields of the model, not options bound to it. */
  readonly settings: Options;
  /** The JSON that the member asks for by its fields or bound options. */
  readonly format: JsonFormat | undefined;
  /** What the model sends when a call changes nothing. Filled in on first use. */
  controls?: Controls;
  /** The member for direct calls that change nothing, or null if it needs a view for each. Filled in on first use. */
  listening?: Member | null;
}

export type MemberChain = Chain<Member>;

/** What a wrapper calls for a route: its member with tools or a schema bound, or why it can have none. */
export interface Variant {
  (route: Route<Member>): Member | string;
  /** The tools and options that the caller bound to the whole chain. */
  readonly bound?: Options | undefined;
}

/** One call, as its caller made it. */
export interface Call<Input> {
  readonly chain: MemberChain;
  readonly variant: Variant;
  readonly input: Input;
  /** The messages in the input, if it has any that can be seen. */
  readonly messages: readonly BaseMessage[];
  readonly options: Options;
  readonly configurable: Options['configurable'];
  /** The members are chat models, alone or with a schema, and not runnables that may do anything. */
  readonly isModel: boolean;
}

/** What a message carries under `response_metadata.fallchain`. */
export interface FallchainMetadata {
  chain: string;
  /** `provider/model` */
  route: string;
  attempts: AttemptRecord[];
  /** Names the endpoint and account that wrote the message, for when it comes back as history. */
  stamp?: string;
}
