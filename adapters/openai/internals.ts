import { APIPromise, type ClientOptions, type OpenAI } from 'openai';
import type { Logger } from '../../src/index.ts';
import type { FinalOptions, Reply, ResponseProps } from './types.ts';

// Every use of the client's private members. test/openai/internals.test.ts fails when one of them changes.

/** What a client was built with. Nothing public shows its default headers, or that its key is a function. */
export const optionsOf = (client: OpenAI): ClientOptions =>
  (client as unknown as { _options?: ClientOptions })._options ?? {};

/** No option stops a new client from reading OPENAI_CUSTOM_HEADERS. */
export function dropDefaultHeaders<Client extends OpenAI>(client: Client): Client {
  optionsOf(client).defaultHeaders = undefined;
  return client;
}

/** Starts a request. Its body is read only once the result is awaited. */
export const send = <Data>(client: OpenAI, options: FinalOptions): APIPromise<Reply<Data>> =>
  client.request<Data>(options)._thenUnwrap((data, props) => ({ data, props }));

type Transform<From, To> = (data: From, props: ResponseProps) => To;

/** The client's methods add their own steps to a request's promise, as `.parse()` adds its validator. */
export function onAddedStep<Data>(
  promise: APIPromise<Data>,
  add: <To>(transform: Transform<Data, To>) => APIPromise<To>,
): void {
  promise._thenUnwrap = add;
}

/** An upload's model, which cannot be read off a body that is being streamed. */
export const uploadModel = ({ __metadata }: FinalOptions): unknown => __metadata?.model;

/** Azure takes an upload's deployment from there. */
export const withUploadModel = (options: FinalOptions, model: string): FinalOptions => ({
  ...options,
  __metadata: { ...options.__metadata, model },
});

/** The rows of headers in the form in which the client's own methods pass them on, if they are in it. */
export function mergedHeaderRows(headers: object): [string, string | null][] | undefined {
  const { values, nulls } = headers as { values?: Headers; nulls?: unknown };
  if (!values || !(nulls instanceof Set)) return undefined;
  return [...values, ...[...nulls].map((name): [string, null] => [name, null])];
}

/** The JSON-mode format, with the parser of the schema format that it replaces. `.parse()` reads it off the request. */
export function jsonModeFormat(replaced: object): object {
  const { $parseRaw = JSON.parse } = replaced as { $parseRaw?: (text: string) => unknown };
  return Object.defineProperties(
    { type: 'json_object' },
    { $brand: { value: 'auto-parseable-response-format' }, $parseRaw: { value: $parseRaw } },
  );
}

let warned = false;

export function warnIfInternalsChanged(client: OpenAI, logger: Logger): void {
  if (warned || ('_options' in client && '_thenUnwrap' in APIPromise.prototype)) return;
  warned = true;
  logger.warn(
    "this version of the openai package lacks private members that fallchain reads, so it cannot see a client's " +
      'default headers or keep OPENAI_CUSTOM_HEADERS from a backup. Update fallchain, or use an earlier openai.',
  );
}
