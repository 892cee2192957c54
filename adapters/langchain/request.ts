import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import type { BaseMessage } from '@langchain/core/messages';
import {
  type Adjustments,
  type AttemptContext,
  addStamp,
  type Controls,
  type Credentials,
  findCredentials,
  type Route,
  type Served,
} from '../../src/internal.ts';
import { callSettingsOf } from '../arguments.ts';
import { adjust, canAdjust, controlsOf } from './controls.ts';
import { headersIn, mergeOptions, withoutCredentialHeaders } from './headers.ts';
import { changesModel, fitModel } from './history/model-view.ts';
import { withBareId } from './history/stamps.ts';
import { MessagesView } from './history/view.ts';
import { memberOf } from './member.ts';
import type { FallchainMetadata, Member, Options } from './types.ts';
import type { Variant } from './variants.ts';

/** All that one attempt sends. */
export interface Prepared<Input> {
  readonly member: Member;
  readonly input: Input;
  readonly options: Options;
}

export type ModelView = (model: BaseChatModel) => BaseChatModel;

/** What chat models and other runnables, plain and streamed, tell the walk alike. */
export abstract class MemberRequest<Input> {
  readonly signal: AbortSignal | undefined;
  readonly scope: string | undefined;
  readonly credentials: Credentials | undefined;
  readonly history: MessagesView;
  protected readonly input: Input;
  readonly #variant: Variant;
  readonly #options: Options;
  readonly #configurable: Options['configurable'];

  constructor(variant: Variant, input: Input, options: Options, configurable: Options['configurable']) {
    const settings = callSettingsOf(configurable?.fallchain);
    this.#configurable = configurable;
    this.#variant = variant;
    this.#options = options;
    this.input = input;
    this.history = new MessagesView(this.messagesIn(input), variant, options);
    this.signal = options.signal;
    this.scope = settings?.scope;
    this.credentials = findCredentials(headersIn(options), settings?.credentialProvider);
  }

  misfit(route: Route<Member>): string | undefined {
    const member = this.#variant(route);
    return typeof member === 'string' ? member : undefined;
  }

  controls(route: Route<Member>): Controls {
    const own = route.entry.options;
    return controlsOf(this.#member(route), own ? { ...this.#options, ...own } : this.#options);
  }

  canAdjust(route: Route<Member>, change: Adjustments): boolean {
    return canAdjust(this.#member(route), change);
  }

  /** LangGraph's interrupts and commands to a parent graph. */
  isControlFlow(error: unknown): boolean {
    return (error as { is_bubble_up?: boolean } | undefined)?.is_bubble_up === true;
  }

  /** The one place where an attempt's member, input and options are built. */
  protected prepare(attempt: AttemptContext<Member>, view?: ModelView): Prepared<Input> {
    const { route, signal, adjustments, sendsCredentials } = attempt;
    let member = this.#member(route);
    // Code with no model in sight may read its input in any way.
    const edits = member.model && attempt.fitting?.edits;
    const messages = edits && this.history.fitted(edits);
    if (adjustments || view || (edits && changesModel(edits))) {
      member = memberOf(member.source, (model) => {
        const adjusted = adjustments ? adjust(model, adjustments) : model;
        const fitted = edits && messages ? fitModel(adjusted, edits, messages) : adjusted;
        return view ? view(fitted) : fitted;
      });
    }
    let options = withBareId(this.#options);
    if (this.credentials && !sendsCredentials) options = withoutCredentialHeaders(options);
    if (route.entry.options) options = mergeOptions(options, route.entry.options);
    options = member.direct && this.callsDirectly ? mergeOptions(member.bound, options) : { ...options };
    if (!member.direct) options.configurable ??= this.#configurable;
    options.signal = signal;
    options.maxRetries = 0;
    return { member, input: messages ? this.history.asInput(this.input, messages) : this.input, options };
  }

  protected abstract messagesIn(input: Input): readonly BaseMessage[];

  /** A direct call goes past the member's bindings, so their options must be passed with it. */
  protected get callsDirectly(): boolean {
    return false;
  }

  /** The walk reaches only the routes that `misfit` let through. */
  #member(route: Route<Member>): Member {
    return this.#variant(route) as Member;
  }
}

/** `given` is the member's own metadata. */
export const metadataOf = (
  { chainId, attempt, attempts }: Served<Member>,
  given: Record<string, unknown> | undefined,
): FallchainMetadata => ({
  chain: chainId,
  route: attempt.route.name,
  attempts,
  stamp:
    attempt.fitting &&
    addStamp(attempt.fitting.stamp, (given?.fallchain as FallchainMetadata | undefined)?.stamp),
});
