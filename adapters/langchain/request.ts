import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import {
  type Adjustments,
  type AttemptContext,
  addStamp,
  allRoutes,
  type CallPolicy,
  type Controls,
  type Credentials,
  type Diagnosis,
  diagnoseError,
  findCredentials,
  type Route,
  type Served,
  writerOf,
} from '../../src/internal.ts';
import { callSettingsOf } from '../arguments.ts';
import { optionsCanAct } from '../provider-tools.ts';
import { optionsFor } from './attempt-options.ts';
import { adjust, canAdjust, controlsOf } from './controls.ts';
import { Gate } from './gate.ts';
import { carriedBy, hasBodyCredentials } from './headers.ts';
import { fitModel } from './history/model-view.ts';
import { continuingTurns, MessagesView } from './history/view.ts';
import { asConfigurable, isAdjustable, listenedTo, withPlainCalls } from './internals.ts';
import { type JsonFormat, jsonFormatIn, withSchemaInPrompt } from './json-format.ts';
import { sharedView, viewOf } from './member.ts';
import { lacksFirstModelsSchemas } from './profile.ts';
import { ReplyReader } from './replies.ts';
import { type AttemptState, stateOf } from './state.ts';
import type { Call, FallchainMetadata, Member, Options } from './types.ts';
import { canWatch, watched } from './unlisted.ts';

export type Attempt = AttemptContext<Member>;

/** All that one attempt sends. */
export interface Prepared<Input> {
  readonly member: Member;
  readonly input: Input;
  readonly options: Options;
}

type ModelView = (model: BaseChatModel) => BaseChatModel;

const isRunning = (attempt: Attempt): boolean => !stateOf(attempt).failed && !attempt.signal?.aborted;

/** The part of a walk's request that is the same for chat models and other runnables, plain and streamed. */
export abstract class MemberRequest<Input> {
  readonly signal: AbortSignal | undefined;
  readonly scope: string | undefined;
  readonly affinity: string | undefined;
  readonly policy: CallPolicy | undefined;
  readonly credentialProvider: string | undefined;
  readonly credentials: Credentials | undefined;
  readonly history: MessagesView;
  protected readonly given: Call<Input>;
  readonly #format: JsonFormat | undefined;
  #running: Attempt[] = [];
  /** The errors that a member threw over a reply which had ended, and the readers of those replies. */
  #afterReply: Map<unknown, ReplyReader> | undefined;

  constructor(call: Call<Input>) {
    const { options } = call;
    const settings = callSettingsOf(call.configurable?.fallchain);
    this.given = call;
    this.history = new MessagesView(call.messages, call.variant, options);
    this.signal = options.signal;
    this.scope = settings?.scope;
    this.affinity = settings?.affinity;
    this.policy = settings?.policy;
    this.credentialProvider = settings?.credentialProvider;
    this.credentials = findCredentials(carriedBy(options), settings?.credentialProvider);
    this.#format = jsonFormatIn(options);
  }

  /** Only the content, since a message's id would make equal requests look different. */
  get prompt(): unknown {
    const { messages, input } = this.given;
    return messages.length > 0 ? messages.map(({ content }) => content) : input;
  }

  get hasTools(): boolean {
    return this.#someRoute(({ tools }) => Array.isArray(tools) && tools.length > 0);
  }

  get idempotent(): boolean {
    return this.given.isModel && !this.#someRoute(optionsCanAct);
  }

  misfit(route: Route<Member>, sharesOrigin: boolean): string | undefined {
    const member = this.given.variant(route);
    if (typeof member === 'string') return member;
    if (sharesOrigin) return undefined;
    // What is bound to the member itself was written for it.
    const carried = [this.given.options, this.given.variant.bound ?? {}];
    return carried.some(hasBodyCredentials) ? "cannot be sent the request's credentials" : undefined;
  }

  controls(route: Route<Member>): Controls {
    const member = this.#member(route);
    const own = route.entry.options;
    const controls = controlsOf(member, own ? { ...this.given.options, ...own } : this.given.options);
    return this.#formatFor(route)?.schema ? { ...controls, jsonSchema: true } : controls;
  }

  canAdjust(route: Route<Member>, change: Adjustments): boolean {
    return (this.given.isModel || !change.jsonMode) && canAdjust(this.#member(route), change);
  }

  /** LangGraph's interrupts and commands to a parent graph. */
  isControlFlow(error: unknown): boolean {
    return (error as { is_bubble_up?: boolean } | undefined)?.is_bubble_up === true;
  }

  diagnose(error: unknown): Diagnosis {
    const finish = this.#afterReply?.get(error)?.finish;
    if (finish === 'filtered') return { code: 'CONTENT_FILTER' };
    const diagnosis = diagnoseError(error);
    if (diagnosis.code !== 'UNKNOWN' || !this.given.isModel) return diagnosis;
    // The reply ended, so a parser refused it. If it was cut by the output limit, the caller must raise that.
    if (finish === 'limit')
      return { code: 'INVALID_REQUEST', switches: this.setting('triggerCodes') ? undefined : false };
    if (finish) return { code: 'INVALID_OUTPUT' };
    // Anthropic's client lets the JSON parser's own error escape from a malformed reply.
    return error instanceof SyntaxError ? { code: 'TRANSPORT' } : diagnosis;
  }

  protected setting<Key extends keyof CallPolicy>(key: Key): CallPolicy[Key] {
    const { chain } = this.given;
    return this.policy?.[key] ?? chain.spec().policy?.[key] ?? chain.fallbacks.config.policy[key];
  }

  /** Whether `observe` is given the model's own generations, with their finish reasons. */
  protected seesGenerations(): boolean {
    return false;
  }

  /** Whether the member is sure to pass its client the signal, by which a shared view finds the attempt. */
  protected mayShareView(_member: Member): boolean {
    return false;
  }

  /** Notes that an attempt's member threw, and throws the same. */
  protected fail(attempt: Attempt, error: unknown): never {
    const state = stateOf(attempt);
    state.failed = true;
    if (state.reader?.finish) {
      this.#afterReply ??= new Map();
      this.#afterReply.set(error, state.reader);
    }
    throw error;
  }

  /** The same stream, with its failure noted. */
  protected noting<Piece>(attempt: Attempt, source: AsyncIterator<Piece>): AsyncIterator<Piece> {
    const fail = (error: unknown): never => this.fail(attempt, error);
    return { next: () => source.next().catch(fail), return: source.return?.bind(source) };
  }

  /** The one place where an attempt's member, input and options are built. */
  protected prepare(attempt: Attempt, view?: ModelView): Prepared<Input> {
    const { route, adjustments, continuation } = attempt;
    const { chain, input, isModel } = this.given;
    let member = this.#member(route);
    const state = this.#begin(attempt, member);
    // A runnable with no visible model may read its input in any way, so its history is left alone.
    let edits = member.model && attempt.fitting?.edits;
    let messages = edits && this.history.fitted(edits, member);
    const { format } = state;
    if (format && (adjustments?.jsonMode || (format.isAgents && lacksFirstModelsSchemas(chain, route)))) {
      state.hasSchemaInPrompt = true;
      messages = withSchemaInPrompt(messages ?? this.history.messages, format);
    }
    if (continuation) {
      const { dialect } = writerOf(this.history.clientOf(route), route);
      edits ||= { dialect, foreign: [], dropCacheMarkers: false, pauseThinking: false };
      messages = [...(messages ?? this.history.messages), ...continuingTurns(continuation, dialect, member)];
    }
    const fitting = edits && messages && ((model: BaseChatModel) => fitModel(model, edits, messages));
    member = this.#watched(member, attempt, fitting || undefined, view);
    if (state.gate && isModel) member = { ...member, runnable: state.gate.around(member.runnable) };
    const options = optionsFor(this.given, attempt, member);
    return { member, input: messages ? this.history.asInput(input, messages) : input, options };
  }

  /** The member, with the attempt's changes and a reader of its replies on each model that can take them. */
  #watched(member: Member, attempt: Attempt, fitting?: ModelView, view?: ModelView): Member {
    const { model, markers } = member;
    const { adjustments } = attempt;
    const isWatchable = markers
      ? !this.seesGenerations() && canWatch(member)
      : !model || isAdjustable(model) || asConfigurable(model);
    if (!isWatchable) return member;
    const reader = new ReplyReader(attempt, this.given.isModel);
    stateOf(attempt).reader = reader;
    if (markers) return viewOf(member, (each) => watched(each, reader, attempt));
    // The caller's own signal may belong to other calls too, so it does not tell attempts apart.
    const mayShare =
      this.mayShareView(member) && attempt.signal !== this.signal && !adjustments && !fitting && !view;
    return (
      (mayShare && sharedView(member, reader)) ||
      viewOf(member, (each) => {
        if (!isAdjustable(each)) return each;
        const adjusted = adjustments ? adjust(each, adjustments) : each;
        const listened = listenedTo(fitting ? fitting(adjusted) : adjusted, reader);
        const seen = this.signal ? listened : withPlainCalls(listened);
        return view ? view(seen) : seen;
      })
    );
  }

  /** While attempts run side by side, the callbacks of each wait until one has won. */
  #begin(attempt: Attempt, member: Member): AttemptState {
    const state: AttemptState = {
      reader: undefined,
      gate: member.direct ? undefined : new Gate(),
      format: this.#formatFor(attempt.route),
      hasSchemaInPrompt: false,
      usage: undefined,
      shown: undefined,
      failed: false,
    };
    attempt.state = state;
    if (this.#running.length > 0) this.#running = this.#running.filter(isRunning);
    if (this.#running.push(attempt) > 1) for (const each of this.#running) stateOf(each).gate?.hold();
    return state;
  }

  #formatFor(route: Route<Member>): JsonFormat | undefined {
    const own = route.entry.options;
    const { bound } = this.given.variant;
    return (
      (own && jsonFormatIn(own)) ??
      this.#format ??
      this.#member(route).format ??
      (bound && jsonFormatIn(bound))
    );
  }

  /** Whether the test holds for what any route of the chain would be sent. */
  #someRoute(test: (options: Options) => boolean): boolean {
    const { chain, variant, options } = this.given;
    return allRoutes(chain.binder, chain.spec()).some(({ target, entry }) =>
      test({ ...target.settings, ...target.bound, ...variant.bound, ...options, ...entry.options }),
    );
  }

  /** The walk reaches only the routes that `misfit` let through. */
  #member(route: Route<Member>): Member {
    return this.given.variant(route) as Member;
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
