import type { Route } from '../chains/route.ts';
import type { Diagnosis, MaxTokensField } from '../classify/types.ts';
import type { Policy } from '../config/types.ts';
import type { AttemptRecord, ModelKind, TokenUsage } from '../events.ts';
import type { AttemptHistory, HistoryView } from '../history/view.ts';
import type { Credentials } from '../routing/credentials.ts';

/** The repairable settings that a request would send to a route. */
export interface Controls {
  maxTokens?: number | undefined;
  temperature?: number | undefined;
  reasoningEffort?: string | undefined;
  /** The request asks for output that follows a JSON schema. */
  jsonSchema?: boolean | undefined;
}

/** What the adapter must change for one attempt. */
export interface Adjustments {
  readonly maxTokens?: number;
  readonly maxTokensField?: MaxTokensField;
  /** `null` drops the control. */
  readonly reasoningEffort?: string | null;
  readonly dropTemperature?: true;
  /** Ask for plain JSON mode, and put the schema in the prompt. */
  readonly jsonMode?: true;
}

/** What the adapter has seen of an attempt's answer so far. */
export interface AnswerProgress {
  /** Text, reasoning or a tool call has arrived. */
  output: boolean;
  /** The finish marker. `limit` is a stop at the output limit, which may rightly leave the answer empty. */
  finish: 'stop' | 'limit' | 'filtered' | undefined;
  /** The integration is known to send a finish marker, so a stream without one was cut. */
  expectsFinish: boolean;
  usage: TokenUsage | undefined;
  /** How many pieces of reasoning have been streamed. */
  reasoningChunks: number;
  /** The reasoning tokens that the usage reports. */
  reasoningTokens: number;
  /** The model has declined to answer. */
  refusal: boolean;
  /** There is output that no other route could carry on: part of a tool call, audio, a file, a second choice. */
  unresumable: boolean;
  /** The provider has begun to run a tool that is not known to be read-only. Nothing is tried after that. */
  providerToolRan: boolean;
  /** The response's headers, from which a pool reads its members' rate limits. */
  headers: Headers | Readonly<Record<string, string | undefined>> | undefined;
}

/** The two turns that follow the caller's own in a request to go on. */
export interface Continuation {
  /** The assistant turn: the text that the caller has. */
  readonly text: string;
  /** The user turn. */
  readonly instruction: string;
}

/** One try on one route, as the adapter sees it. Several attempts of one call may run at once. */
export interface AttemptContext<Target> {
  readonly route: Route<Target>;
  readonly signal: AbortSignal | undefined;
  readonly adjustments: Adjustments | undefined;
  /** The caller's per-call credentials belong to this route. Otherwise they must be removed. */
  readonly sendsCredentials: boolean;
  /** The route is at the origin for which the call's headers, query and body credentials were written. */
  readonly sharesOrigin: boolean;
  readonly signs: AnswerProgress;
  /** Undefined if the request shows no history, or fitting is off. */
  readonly fitting?: AttemptHistory | undefined;
  /** The entry's request options. A key among their headers gives way to the call's own. */
  readonly routeOptions: Route<Target>['entry']['options'];
  /** Set when this attempt is to finish an answer that broke off. */
  readonly continuation: Continuation | undefined;
  /** For whatever the adapter must keep about this attempt. It is dropped with the attempt. */
  state: unknown;
  /** Those of a call's headers or query parameters that may go to this route. The same object if all may. */
  permitted<Value>(fields: Readonly<Record<string, Value>>): Readonly<Record<string, Value>>;
}

/** Who answered, and what it took. */
export interface Served<Target> {
  readonly chainId: string;
  /** After a resume, the attempt that took over. */
  readonly attempt: AttemptContext<Target>;
  readonly attempts: AttemptRecord[];
}

/** A whole answer, as the `accept` option sees it. */
export interface Answer {
  readonly text: string;
  readonly toolCalls: readonly { readonly id?: string; readonly name: string; readonly input: unknown }[];
  /** `provider/model` */
  readonly route: string;
  /** The host's own result, or the chunks of a stream. */
  readonly raw: unknown;
}

export type { ModelKind };

/** The policy keys that may be passed with one call. */
export type CallPolicy = Partial<
  Pick<
    Policy,
    | 'triggerCodes'
    | 'maxSwitchesPerStep'
    | 'firstOutputTimeoutMs'
    | 'idleTimeoutMs'
    | 'hedgeAfterMs'
    | 'deadlineMs'
    | 'retries'
    | 'commit'
    | 'resume'
    | 'sharedHeaders'
  >
>;

/** All that the walk needs to know about a host's request. `Piece` is a whole result or one chunk. */
export interface WalkRequest<Target, Piece, Whole = Piece> {
  /** `language` by default. */
  readonly kind?: ModelKind | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly scope?: string | undefined;
  /** Calls with the same key go to the same member of a pool. */
  readonly affinity?: string | undefined;
  readonly policy?: CallPolicy | undefined;
  readonly credentials?: Credentials | undefined;
  /** The provider that the call says its headers were written for. */
  readonly credentialProvider?: string | undefined;
  /** Left out by a host that translates history itself. */
  readonly history?: HistoryView<Target> | undefined;
  /**
   * Sending the request twice does no harm, so it may be raced, probed with and resumed. It is not read
   * on the fast path, so it may be a getter that looks through the request.
   */
  readonly idempotent?: boolean | undefined;
  /** The messages or other input, in the host's own form. Only their size and a hash are taken. */
  readonly prompt?: unknown;
  /** The request offers tools. Some servers are silent while the model writes a call. */
  readonly hasTools?: boolean | undefined;
  /** Notes in `attempt.signs` what the piece shows, and throws the error if it is a failure. */
  observe(piece: Piece, attempt: AttemptContext<Target>): void;
  controls?(route: Route<Target>): Controls;
  /** False if the route's model gives no way to make this change. */
  canAdjust?(route: Route<Target>, change: Adjustments): boolean;
  /** Why the route cannot take this request at all, if it cannot. `sharesOrigin` is as on an attempt. */
  misfit?(route: Route<Target>, sharesOrigin: boolean): string | undefined;
  followsToolResult?(): boolean;
  /** The host throws this to pause or steer a run; it is no failure. */
  isControlFlow?(error: unknown): boolean;
  /** For hosts whose errors the shared classifier cannot read as they are. */
  diagnose?(error: unknown): Diagnosis;
  /** Why the host could not use this whole answer, if it could not. The reason must not quote the answer. */
  findDefect?(
    whole: Whole,
    attempt: AttemptContext<Target>,
  ): string | undefined | Promise<string | undefined>;
  /** A whole answer's text and tool calls, for the `accept` option. */
  readAnswer?(whole: Whole, attempt: AttemptContext<Target>): Omit<Answer, 'route'>;
}

export interface CallRequest<Target, Result> extends WalkRequest<Target, Result> {
  call(attempt: AttemptContext<Target>): PromiseLike<Result>;
}

export interface ChunkSource<Chunk> {
  next(): PromiseLike<{ done?: boolean; value?: Chunk }>;
  return?(): PromiseLike<unknown>;
}

/** What a host must do so that a second attempt can finish a stream, and the caller sees one answer. */
export interface Resumer<Target, Chunk> {
  /** The answer's text in this chunk, or `''`. Reasoning is not text. It runs on every chunk. */
  textOf(chunk: Chunk): string;
  /** A copy of a chunk that has text, with the end of that text, or none of it, in its place. */
  withText(chunk: Chunk, text: string): Chunk;
  /**
   * Called once `next` has taken over from `broken`. Each of its chunks, from the first, goes through the
   * function returned, which gives what the caller is to see in its place. The repeated text is already gone.
   */
  splice(broken: AttemptContext<Target>, next: AttemptContext<Target>): (chunk: Chunk) => readonly Chunk[];
}

export interface StreamRequest<Target, Chunk> extends WalkRequest<Target, Chunk, readonly Chunk[]> {
  open(attempt: AttemptContext<Target>): PromiseLike<ChunkSource<Chunk>> | ChunkSource<Chunk>;
  /** Left out if the request cannot be resumed, as when it asks for structured output or several choices. */
  readonly resumer?: Resumer<Target, Chunk> | undefined;
  /** The chunk tells the caller that the answer is whole, so it is held until the stream has ended well. */
  isFinal?(chunk: Chunk): boolean;
  /** The caller's last chunks, made from the held ones. By default they are the held ones. */
  finalChunks?(held: Chunk[], served: Served<Target>): readonly Chunk[];
}
