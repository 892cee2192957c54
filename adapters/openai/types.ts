import type { APIPromise, OpenAI } from 'openai';
import type { AttemptRecord } from '../../src/index.ts';
import type { AnswerProgress, AttemptContext } from '../../src/internal.ts';
import type { HistoryForm } from './history/types.ts';

// Derived from the client's signatures, since the package does not export its internal types.
export type FinalOptions = Awaited<Parameters<OpenAI['request']>[0]>;
export type ResponseProps = Awaited<ConstructorParameters<typeof APIPromise>[1]>;

export type Attempt = AttemptContext<OpenAI>;

/** A request's JSON body. */
export type Body = Readonly<Record<string, unknown>>;

/** A provider's parsed answer or open stream, with the HTTP exchange behind it. */
export interface Reply<Data = unknown> {
  readonly data: Data;
  readonly props: ResponseProps;
  readonly attempts?: readonly AttemptRecord[];
}

/** Notes in `signs` what an answer or chunk shows, and returns the error in it, if it holds one. */
export type Reader = (piece: never, signs: AnswerProgress) => object | undefined;

/** What differs between chat completions and Responses. */
export interface Api {
  /** The names that the output limit can have, newest first. */
  readonly limitFields: readonly [string, ...string[]];
  /** The field that holds a list in every well-formed answer. */
  readonly answerField: string;
  readonly history: HistoryForm<object>;
  readonly readAnswer: Reader;
  /** A reader for one stream. */
  chunkReader(body: Body): Reader;
  followsToolResult(body: Body): boolean;
  /** A chunk in the form in which it travels. */
  frame(chunk: never): string;
  readonly lastFrame: string;
}
