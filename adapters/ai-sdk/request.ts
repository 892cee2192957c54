import {
  type Adjustments,
  type AttemptContext,
  type Controls,
  type Credentials,
  findCredentials,
  type Route,
  type Served,
  withoutCredentials,
} from '../../src/internal.ts';
import { callSettingsOf } from '../arguments.ts';
import { adjust, canAdjust, controlsOf } from './controls.ts';
import { fitParams } from './history/fit.ts';
import { withStampedIds } from './history/stamps.ts';
import { PromptView } from './history/view.ts';
import type { FinishPart, GenerateResult, Member, Params } from './types.ts';

function withRouteOptions(params: Params, { entry }: Route<Member>): Params {
  const own = entry.options as Partial<Params> | undefined;
  if (!own) return params;
  const providerOptions = { ...params.providerOptions };
  for (const [key, options] of Object.entries(own.providerOptions ?? {})) {
    providerOptions[key] = { ...providerOptions[key], ...options };
  }
  const merged = { ...params, ...own, providerOptions, headers: { ...params.headers, ...own.headers } };
  if (own.maxOutputTokens && params.maxOutputTokens) {
    merged.maxOutputTokens = Math.min(own.maxOutputTokens, params.maxOutputTokens);
  }
  return merged;
}

/** What plain and streamed calls tell the walk alike. */
export class ModelRequest {
  readonly signal: AbortSignal | undefined;
  readonly scope: string | undefined;
  readonly credentials: Credentials | undefined;
  readonly history: PromptView;
  readonly #params: Params;

  constructor(params: Params) {
    const settings = callSettingsOf(params.providerOptions?.fallchain);
    this.#params = params;
    this.history = new PromptView(params);
    this.signal = params.abortSignal;
    this.scope = settings?.scope;
    this.credentials = findCredentials(params.headers, settings?.credentialProvider);
  }

  controls(route: Route<Member>): Controls {
    return controlsOf(withRouteOptions(this.#params, route), route.target);
  }

  canAdjust(route: Route<Member>, change: Adjustments): boolean {
    return canAdjust(route.target, change);
  }

  followsToolResult(): boolean {
    return this.#params.prompt.at(-1)?.role === 'tool';
  }

  protected paramsFor(attempt: AttemptContext<Member>): Params {
    const { route, signal, adjustments, sendsCredentials, fitting } = attempt;
    let params = this.#params;
    if (this.credentials && !sendsCredentials)
      params = { ...params, headers: withoutCredentials(params.headers ?? {}) };
    params = withRouteOptions(params, route);
    if (adjustments) params = adjust(params, route.target, adjustments);
    params = fitParams(params, route.target, fitting);
    return signal === params.abortSignal ? params : { ...params, abortSignal: signal };
  }
}

export function noteFinish(
  { finishReason, usage }: FinishPart | GenerateResult,
  { signs }: AttemptContext<Member>,
): void {
  signs.usage = { inputTokens: usage?.inputTokens?.total, outputTokens: usage?.outputTokens?.total };
  const reason = finishReason?.unified;
  if (reason === 'interrupted') signs.expectsFinish = true;
  else signs.finish = reason === 'length' ? 'limit' : reason === 'content-filter' ? 'filtered' : 'stop';
}

/** The provider's own metadata, with who answered added under `fallchain`. */
export function metadataOf(
  { chainId, attempt, attempts }: Served<Member>,
  metadata: GenerateResult['providerMetadata'],
): GenerateResult['providerMetadata'] {
  return {
    ...withStampedIds(metadata, attempt.fitting),
    fallchain: { chain: chainId, route: attempt.route.name, attempts },
  };
}
