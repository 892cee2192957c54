export type WireName =
  | 'openai-chat'
  | 'openai-responses'
  | 'anthropic'
  | 'gemini'
  | 'openai-embeddings'
  | 'openai-images'
  | 'openai-speech'
  | 'openai-transcriptions'
  | 'cohere-rerank';

export interface MockRequest {
  readonly model: string;
  readonly wire: WireName;
  readonly stream: boolean;
  readonly url: string;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly rawBody: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into bodies of many shapes
  readonly body: Record<string, any>;
  /** On a request to go on with a broken answer: the text so far, and the words to repeat. */
  readonly resume?: { readonly delivered: string; readonly quote: string };
  /** `Date.now()` on arrival. */
  readonly at: number;
  /** Body chunks written so far. It stops growing while the client does not read. */
  chunksSent: number;
  /** The client went away before the response had ended. */
  hungUp: boolean;
  /** Resolves when the response is over, whichever side ended it. */
  readonly closed: Promise<void>;
}

/** A list is streamed in exactly those pieces. */
export type Pieces = string | readonly string[];

export interface ToolCall {
  name: string;
  input?: unknown;
  /** Sent as it is in place of `input`, so it need not be JSON. */
  arguments?: Pieces;
  id?: string;
}

/** A tool that the provider ran itself: an MCP call, or on Gemini code execution. OpenAI chat has none. */
export interface ProviderTool {
  name: string;
  input?: unknown;
  output?: string;
}

/** How a model takes a request to go on. */
export type OnResume =
  | 'obey'
  | 'restart'
  | 'skipQuote'
  | 'leadingSpace'
  | 'quoted'
  | 'tagged'
  | 'repeatThenRestart'
  | 'repeatThenRefuse'
  | 'refuse';

export interface Answer {
  /** By default `Answer from <model>.`, or nothing beside reasoning or tool calls. */
  text?: Pieces;
  /** How many pieces a `text` that is one string is streamed in. Default 3. */
  chunks?: number;
  reasoning?: Pieces;
  /** The thinking signature, encrypted reasoning or thought signature, by wire. */
  signature?: string;
  toolCalls?: ToolCall[];
  /** Reported before the text. */
  providerTools?: ProviderTool[];
  /** Ends as a refusal. Only OpenAI's wires carry these words. */
  refusal?: string;
  /** Default `obey`: repeat the quotation, then say the rest of `text`. */
  onResume?: OnResume;
  /** `reasoning` is a part of `output`. */
  usage?: { input: number; output: number; reasoning?: number };
  /** Sent as it is. On Responses it is the reason why the response is incomplete. */
  finishReason?: string;
  headers?: Record<string, string>;
  /** The length of each embedding. By default what the request asks for, or 8. */
  dimensions?: number;
  /** End as an answer that ran into the output limit. */
  truncated?: boolean;
  /** Wait before the headers. */
  delayMs?: number;
  /** Wait between the preamble and the first output. */
  firstTokenMs?: number;
  /** Wait between output chunks. */
  gapMs?: number;
  /** `false` leaves out the `[DONE]` line of OpenAI chat streams. */
  done?: boolean;
}

export type ErrorKind =
  'server' | 'overload' | 'rateLimit' | 'quota' | 'badKey' | 'notFound' | 'overflow' | 'filter' | 'invalid';

export interface ErrorOptions {
  /** Replaces the message in the wire's own error body. */
  message?: string;
  /** Replaces the whole body. A string is sent as it is, anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Sent as `retry-after`, and also as `retry-after-ms` unless it is whole seconds. */
  retryAfterMs?: number;
  delayMs?: number;
}

export interface ErrorStep extends ErrorOptions {
  type: 'error';
  kind: ErrorKind;
  status?: number;
}

export interface AnswerStep extends Answer {
  type: 'answer';
}

/** The first piece of reasoning, the first piece of a tool call's arguments, or a provider's tool having run. */
export type Milestone = 'reasoning' | 'toolArguments' | 'providerTool';

/** The last thing that goes well. `text` is one output chunk, and a number is that many. */
export type FaultPoint = 'request' | 'headers' | 'preamble' | 'text' | Milestone | number;

export interface FaultOptions extends Answer {
  /** Wait at that point before the fault. */
  pauseMs?: number;
}

export type Fault =
  | { type: 'stall' | 'cut' | 'end' | 'malformed' }
  | { type: 'streamError'; error: ErrorStep }
  | { type: 'bookkeeping'; everyMs: number; count: number };

export type FaultStep = Fault & FaultOptions & { after: FaultPoint };

export type FixedStep = AnswerStep | ErrorStep | FaultStep;

/** A string is an answer with that text. */
export type Step = string | FixedStep | ((request: MockRequest) => Step);

/** A list is consumed one step per request, and its last step repeats. */
export type Script = Step | readonly Step[];

export type Scripts = Readonly<Record<string, Script>>;

export interface MockOptions {
  /** `false` keeps only the counts, so memory stays flat over a long run. */
  record?: boolean;
}

/** What both transports share. Without a `model`, each method covers every model. */
export interface MockControls {
  /** The origin. Any path in front of a wire's own, such as `/v1`, is accepted. */
  readonly url: string;
  /** Responses that have not ended. */
  readonly openResponses: number;
  /** Replaces the scripts of the models named. */
  script(scripts: Scripts): void;
  requests(model?: string): MockRequest[];
  count(model?: string): number;
  /** Resolves with the next request to arrive. */
  nextRequest(model?: string): Promise<MockRequest>;
  /** Forgets scripts, requests and counts. */
  clear(): void;
}
