import type { OpenAI } from 'openai';
import type {
  Adjustments,
  CallRequest,
  Controls,
  Credentials,
  Diagnosis,
  Route,
} from '../../src/internal.ts';
import { attemptBody, controlsOf } from './body.ts';
import { type Call, withoutCallCredentials } from './call-options.ts';
import { diagnoseFailure, reportedError, strayBodyError } from './errors.ts';
import { type HeadersLike, headerRecord } from './headers.ts';
import { BodyHistory } from './history/view.ts';
import type { Api, Attempt, Body, FinalOptions, Reply } from './types.ts';

/** Starts a request. Its body is read only once the result is awaited. */
export const send = <Data>(
  client: OpenAI,
  options: FinalOptions,
): ReturnType<typeof client.request<Reply<Data>>> =>
  client.request<Data>(options)._thenUnwrap((data, props) => ({ data, props }));

/** What plain and streamed calls tell the walk alike. */
export class ClientRequest {
  readonly signal: AbortSignal | undefined;
  readonly scope: string | undefined;
  readonly credentials: Credentials | undefined;
  readonly history: BodyHistory;
  protected readonly api: Api;
  protected readonly body: Body;
  readonly #call: Call;

  constructor(api: Api, call: Call) {
    this.api = api;
    this.body = call.options.body as Body;
    this.history = new BodyHistory(api.history, this.body);
    this.#call = call;
    this.signal = call.options.signal ?? undefined;
    this.scope = call.scope;
    this.credentials = call.credentials;
  }

  controls(route: Route<OpenAI>): Controls {
    return controlsOf(this.api, this.body, route);
  }

  canAdjust(_route: Route<OpenAI>, { maxTokensField }: Adjustments): boolean {
    return !maxTokensField || this.api.limitFields.includes(maxTokensField);
  }

  followsToolResult(): boolean {
    return this.api.followsToolResult(this.body);
  }

  diagnose(error: unknown): Diagnosis {
    return diagnoseFailure(error);
  }

  protected start<Data>(attempt: Attempt): PromiseLike<Reply<Data>> {
    const { route, signal, sendsCredentials } = attempt;
    const options: FinalOptions = {
      ...(sendsCredentials ? this.#call.options : withoutCallCredentials(this.#call)),
      body: this.history.sendable(attemptBody(this.api, this.body, attempt), attempt.fitting),
      stream: this.body.stream === true,
      signal,
      maxRetries: 0,
    };
    const ownHeaders = route.entry.options?.headers as HeadersLike;
    if (ownHeaders) options.headers = { ...headerRecord(options.headers), ...headerRecord(ownHeaders) };
    return send<Data>(route.target, options);
  }
}

export class PlainRequest extends ClientRequest implements CallRequest<OpenAI, Reply<Body | undefined>> {
  call(attempt: Attempt): PromiseLike<Reply<Body | undefined>> {
    return this.start(attempt);
  }

  observe({ data, props }: Reply<Body | undefined>, { signs, fitting }: Attempt): void {
    if (data?.error || !Array.isArray(data?.[this.api.answerField]))
      throw strayBodyError(data, props.response);
    const error = this.api.readAnswer(data as never, signs);
    if (error) throw reportedError(error, props.response);
    this.history.stamperFor(fitting)?.(data as never);
  }
}
