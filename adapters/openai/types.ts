import type { APIPromise, OpenAI } from 'openai';
import type { AnswerProgress, AttemptContext, ModelKind, Resumer, Served } from '../../src/internal.ts';
import type { HistoryForm, Stamper } from './history/types.ts';

// Derived from the client's signatures, since the package does not export its internal types.
export type FinalOptions = Awaited<Parameters<OpenAI['request']>[0]>;
export type ResponseProps = Awaited<ConstructorParameters<typeof APIPromise>[1]>;

export type Attempt = AttemptContext<OpenAI>;

/** A request's JSON body, or the fields of its form. */
export type Body = Readonly<Record<string, unknown>>;

/** A provider's parsed answer or open stream, with the HTTP exchange behind it. */
export interface Reply<Data = unknown> {
  readonly data: Data;
  readonly props: ResponseProps;
  readonly served?: Served<OpenAI>;
}

/** Notes in `signs` what an answer or chunk shows, and returns the error in it, if it holds one. */
export type Reader = (piece: never, signs: AnswerProgress) => object | undefined;

/** What a resume must know about the chunks that the caller has had. */
export interface Transcript {
  note(chunk: never): void;
}

/** The `state` of a streamed attempt. */
export interface StreamState<Kept extends Transcript = Transcript> {
  readonly props: ResponseProps;
  /** Called with a resumed response once it is whole. */
  readonly onResumed?: (response: never) => void;
  readonly read?: Reader;
  readonly stamp?: Stamper | undefined;
  /** The answer is known to be whole, so a break of the connection is no failure. */
  isWhole?: boolean;
  /** The transcript of this attempt's own chunks. */
  own?: Kept | undefined;
  /** The transcript of all that the caller has had, once this attempt has taken over from another. */
  spliced?: Kept;
}

/** A tool call as the model wrote it. A custom tool takes free text, and a function JSON. */
export interface WrittenCall {
  readonly id?: string | undefined;
  readonly name: string;
  readonly text: string;
  readonly takesJson: boolean;
}

/** What a model wrote in one choice of an answer. */
export interface Written {
  readonly text: string;
  readonly calls: readonly WrittenCall[];
}

export interface OutputFormat {
  readonly type?: string;
  readonly schema?: unknown;
  readonly json_schema?: { readonly schema?: unknown };
}

/** What differs between chat completions and Responses. */
export interface LanguageApi {
  readonly history: HistoryForm<object>;
  followsToolResult(body: Body): boolean;
  formatOf(body: Body): OutputFormat | null | undefined;
  /** The body with this output format, and with this instruction ahead of the conversation. */
  withFormat(body: Body, format: object, instruction: string): Body;
  wantsLogprobs(body: Body): boolean;
  /** The whole answer that a finished stream's chunks make. */
  assemble(chunks: readonly never[]): object;
  /** One for each choice. */
  writtenIn(answer: never): Written[];
  /** Throws if the client's `.stream()` or `.runTools()` would refuse the answer. */
  validate(answer: never, body: never): unknown;
  transcript(): Transcript;
  readonly resumer: Resumer<OpenAI, never>;
}

/** An endpoint that a chain can serve. */
export interface Api {
  readonly kind: ModelKind;
  readonly language?: LanguageApi;
  /** The names that the output limit can have, newest first. */
  readonly limitFields: readonly string[];
  /** False for a body that came with status 200 in place of an answer. */
  isAnswer(data: unknown, response: Response): boolean;
  readonly readAnswer: Reader;
  /** A reader for one stream. */
  chunkReader(body: Body): Reader;
  /** Whether each server-sent event is named after its chunk's type. The other kind ends with `[DONE]`. */
  readonly namesEvents: boolean;
}
