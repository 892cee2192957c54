import type { OpenAI } from 'openai';
import { entryLists } from '../../src/config/lists.ts';
import { digest } from '../../src/digest.ts';
import type {
  Adjustments,
  CallPolicy,
  Chain,
  Controls,
  Credentials,
  Diagnosis,
  ModelKind,
  Route,
} from '../../src/internal.ts';
import { needsBodyCredentials, toolsIn, withoutBodyCredentials } from '../body-credentials.ts';
import { schemaInstruction } from '../json-answer.ts';
import { optionsCanAct, toolsCanAct } from '../provider-tools.ts';
import { attemptBody, controlsOf, schemaIn } from './body.ts';
import { type Call, permittedOptions } from './call-options.ts';
import { diagnoseFailure } from './errors.ts';
import { fieldsOf, formOf } from './forms.ts';
import { type HeadersLike, headerRecord } from './headers.ts';
import { BodyHistory } from './history/view.ts';
import { jsonModeFormat, send, withUploadModel } from './internals.ts';
import type { Api, Attempt, Body, FinalOptions, Reply } from './types.ts';

export const bodyOf = ({ body }: FinalOptions): Body =>
  body instanceof FormData ? fieldsOf(body) : (body as Body);

/** A form's values are text. */
export const asksForStream = ({ stream }: Body): boolean => stream === true || stream === 'true';

/** Callers add to their list of turns while an answer arrives, and a later attempt must not send those. */
function snapshot({ language }: Api, body: Body): Body {
  const field = language?.history.field ?? 'input';
  const turns = body[field];
  return Array.isArray(turns) ? { ...body, [field]: turns.slice() } : body;
}

/** The part of a request that plain and streamed calls share. */
export class ClientRequest {
  readonly kind: ModelKind;
  readonly signal: AbortSignal | undefined;
  readonly scope: string | undefined;
  readonly affinity: string | undefined;
  readonly policy: CallPolicy | undefined;
  readonly credentials: Credentials | undefined;
  readonly credentialProvider: string | undefined;
  readonly history: BodyHistory | undefined;
  readonly prompt: unknown;
  readonly hasTools: boolean;
  protected readonly api: Api;
  protected readonly body: Body;
  protected readonly given: Call;
  protected readonly chain: Chain<OpenAI>;

  constructor(api: Api, call: Call, chain: Chain<OpenAI>) {
    const body = snapshot(api, bodyOf(call.options));
    this.api = api;
    this.body = body;
    this.given = call;
    this.chain = chain;
    this.kind = api.kind;
    this.history = api.language && new BodyHistory(api.language.history, body);
    this.prompt = body.messages ?? body.input ?? body.prompt;
    this.hasTools = Boolean(Object(body.tools ?? body.functions).length);
    this.signal = call.options.signal ?? undefined;
    // Gateways take a tenant's key in `api_key`. Its failures must not bench the route for other tenants.
    this.scope =
      typeof body.api_key === 'string' ? `${call.scope ?? ''}/key:${digest(body.api_key)}` : call.scope;
    this.affinity = call.affinity;
    this.policy = call.policy;
    this.credentials = call.credentials;
    this.credentialProvider = call.credentialProvider;
  }

  get idempotent(): boolean {
    if (this.kind !== 'language') return this.kind === 'embedding';
    if (optionsCanAct(this.body) || toolsCanAct(toolsIn(this.body))) return false;
    return !entryLists(this.chain.spec()).some((entries) =>
      entries.some(({ options }) => optionsCanAct(options)),
    );
  }

  controls(route: Route<OpenAI>): Controls {
    return this.api.language ? controlsOf(this.api, this.body, route) : {};
  }

  canAdjust(_route: Route<OpenAI>, { maxTokensField }: Adjustments): boolean {
    return this.kind === 'language' && (!maxTokensField || this.api.limitFields.includes(maxTokensField));
  }

  misfit(_route: Route<OpenAI>, sharesOrigin: boolean): string | undefined {
    if (sharesOrigin || !needsBodyCredentials(this.body)) return undefined;
    return 'the request needs a credential that was written for another provider';
  }

  followsToolResult(): boolean {
    return this.api.language?.followsToolResult(this.body) ?? false;
  }

  diagnose(error: unknown): Diagnosis {
    return diagnoseFailure(error);
  }

  protected start<Data>(attempt: Attempt, written: Body = this.body): PromiseLike<Reply<Data>> {
    const { route, sharesOrigin } = attempt;
    const given = this.given.options;
    const options = permittedOptions(given, sharesOrigin, (fields) => attempt.permitted(fields));
    const body = this.#bodyFor(attempt, written);
    options.stream = asksForStream(this.body);
    options.signal = attempt.signal;
    options.maxRetries = 0;
    const ownHeaders = attempt.routeOptions?.headers as HeadersLike;
    if (ownHeaders) options.headers = { ...headerRecord(options.headers), ...headerRecord(ownHeaders) };
    options.body = given.body instanceof FormData ? formOf(body) : body;
    return send<Data>(route.target, this.history ? options : withUploadModel(options, route.entry.model));
  }

  #bodyFor(attempt: Attempt, written: Body): Body {
    const { api, history } = this;
    const body = attemptBody(api, attempt.sharesOrigin ? written : withoutBodyCredentials(written), attempt);
    if (!history || !api.language) return body;
    const sent = history.sendable(body, attempt.fitting);
    if (attempt.continuation) return history.continued(sent, attempt.continuation, attempt);
    const format = attempt.adjustments?.jsonMode && api.language.formatOf(sent);
    return format
      ? api.language.withFormat(sent, jsonModeFormat(format), schemaInstruction(schemaIn(format)))
      : sent;
  }
}
