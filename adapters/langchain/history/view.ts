import type { BaseLanguageModelInput } from '@langchain/core/language_models/base';
import { AIMessage, BaseMessage, coerceMessageLikeToMessage, HumanMessage } from '@langchain/core/messages';
import { ChatPromptValue } from '@langchain/core/prompt_values';
import {
  bears,
  type Client,
  type Continuation,
  type Dialect,
  fitMessages,
  type HistoryEdits,
  type HistoryView,
  type Need,
  type Route,
  type Shapes,
  type Turn,
} from '../../../src/internal.ts';
import { hasGoogleConnection } from '../internals.ts';
import type { Member, Options, Variant } from '../types.ts';
import { soleSummaryIn } from './blocks.ts';
import { clientOf } from './client.ts';
import { shapes, stampOf, turnOf, vertexShapes } from './messages.ts';
import { needsOf } from './needs.ts';
import { continuesStampedId } from './stamps.ts';

const NO_MESSAGES: readonly BaseMessage[] = [];

const ROLES: readonly unknown[] = ['system', 'developer', 'user', 'assistant', 'tool'];

const isMessageLike = (value: unknown): boolean =>
  BaseMessage.isInstance(value) || ROLES.includes((value as { role?: unknown } | null)?.role);

/** The messages in a runnable's input. What a template makes of any other input cannot be seen from here. */
export function messagesIn(input: unknown): readonly BaseMessage[] {
  if (!Array.isArray(input)) {
    const { lc_id: id, messages } = (input ?? {}) as Partial<ChatPromptValue>;
    return id?.at(-1) === 'ChatPromptValue' && messages ? messages : NO_MESSAGES;
  }
  const isHistory = input.some(BaseMessage.isInstance) && input.every(isMessageLike);
  return isHistory ? input.map(coerceMessageLikeToMessage) : NO_MESSAGES;
}

/** The messages in a chat model's input. */
export function messagesInPrompt(input: BaseLanguageModelInput): readonly BaseMessage[] {
  if (typeof input === 'string') return [new HumanMessage(input)];
  return Array.isArray(input) ? input.map(coerceMessageLikeToMessage) : input.toChatMessages();
}

const shapesFor = ({ name }: Dialect, { model }: Member): Shapes<BaseMessage> =>
  name === 'gemini' && model && hasGoogleConnection(model) ? vertexShapes : shapes;

/** The two turns that ask a route to finish an answer. Another route wrote the first, so it is fitted as a foreign turn. */
export function continuingTurns(
  { text, instruction }: Continuation,
  dialect: Dialect,
  member: Member,
): BaseMessage[] {
  const said = new AIMessage(text);
  return [shapesFor(dialect, member).assistant(said, [], dialect) ?? said, new HumanMessage(instruction)];
}

export class MessagesView implements HistoryView<Member> {
  readonly messages: readonly BaseMessage[];
  readonly #variant: Variant;
  readonly #options: Options;

  constructor(messages: readonly BaseMessage[], variant: Variant, options: Options) {
    this.messages = messages;
    this.#variant = variant;
    this.#options = options;
  }

  clientOf(route: Route<Member>): Client {
    return clientOf(this.#member(route), this.#options);
  }

  isAllBy(stamp: string, orUnstamped: boolean): boolean {
    const presumed = orUnstamped ? stamp : undefined;
    for (const message of this.messages) {
      if (message.type === 'ai' && !bears(stampOf(message) ?? presumed, stamp)) return false;
    }
    return !continuesStampedId(this.#options);
  }

  turns(): Turn[] {
    const summary = soleSummaryIn(this.messages);
    return this.messages.map((each) => (each === summary ? { ...turnOf(each), held: true } : turnOf(each)));
  }

  needs(route: Route<Member>): Need[] {
    const { model, bound } = this.#member(route);
    return model ? needsOf(this.messages, this.clientOf(route), { ...bound, ...this.#options }) : [];
  }

  fitted(edits: HistoryEdits, member: Member): BaseMessage[] {
    return fitMessages(this.messages, edits, shapesFor(edits.dialect, member));
  }

  /** The input that the messages came from, with these in their place. */
  asInput<Input>(input: Input, messages: BaseMessage[]): Input {
    if (this.messages.length === 0) return input;
    return (Array.isArray(input) ? messages : new ChatPromptValue(messages)) as Input;
  }

  #member(route: Route<Member>): Member {
    const member = this.#variant(route);
    return typeof member === 'string' ? route.target : member;
  }
}
