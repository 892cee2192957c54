import {
  type AttemptContext,
  type CallPolicy,
  type Chain,
  type Credentials,
  findCredentials,
  type ModelKind,
  type Route,
  type Served,
} from '../../src/internal.ts';
import { callSettingsOf } from '../arguments.ts';
import { needsForeignCredential, withoutForeignCredentials } from './body-credentials.ts';
import { describeKinds } from './model-kinds.ts';
import type { CommonParams, Member, ProviderOptions } from './types.ts';

export function withRouteOptions<Options extends CommonParams>(
  params: Options,
  routeOptions: AttemptContext<unknown>['routeOptions'],
): Options {
  const own = routeOptions as Partial<Options> | undefined;
  if (!own) return params;
  const providerOptions = { ...params.providerOptions };
  for (const [key, options] of Object.entries<ProviderOptions[string]>(own.providerOptions ?? {})) {
    providerOptions[key] = { ...providerOptions[key], ...options };
  }
  const merged = { ...params, ...own, providerOptions, headers: { ...params.headers, ...own.headers } };
  if (own.maxOutputTokens && params.maxOutputTokens) {
    merged.maxOutputTokens = Math.min(own.maxOutputTokens, params.maxOutputTokens);
  }
  return merged;
}

/** What `servedBy` and `attemptsOf` find under `providerMetadata.fallchain`. */
export const servedMetadata = ({ chainId, attempt, attempts }: Served<unknown>): ProviderOptions[string] => ({
  chain: chainId,
  route: attempt.route.name,
  attempts: attempts as ProviderOptions[string][],
});

/** What calls to every kind of model have in common. A call's attempts share it, so nothing in it changes. */
export class BaseRequest<Callable, Options extends CommonParams> {
  readonly kind: ModelKind;
  readonly signal: AbortSignal | undefined;
  readonly scope: string | undefined;
  readonly affinity: string | undefined;
  readonly policy: CallPolicy | undefined;
  readonly credentials: Credentials | undefined;
  readonly credentialProvider: string | undefined;
  protected readonly chain: Chain<Member<Callable>>;
  protected readonly params: Options;

  constructor(kind: ModelKind, chain: Chain<Member<Callable>>, params: Options) {
    const settings = callSettingsOf(params.providerOptions?.fallchain);
    this.kind = kind;
    this.chain = chain;
    this.params = params;
    this.signal = params.abortSignal;
    this.scope = settings?.scope;
    this.affinity = settings?.affinity;
    this.policy = settings?.policy;
    this.credentialProvider = settings?.credentialProvider;
    this.credentials = findCredentials(params.headers, settings?.credentialProvider);
  }

  misfit(route: Route<Member<Callable>>, sharesOrigin: boolean): string | undefined {
    // A reload or a pin can bring in a member that was not there at start-up.
    if (!route.target.kinds.includes(this.kind)) return `is ${describeKinds(route.target.kinds)}`;
    if (sharesOrigin || !needsForeignCredential(this.params, route, this.chain)) return undefined;
    return "the request's options hold a credential for another origin";
  }

  /** The caller's options as this attempt may send them: the same object if nothing changes. */
  protected optionsFor(attempt: AttemptContext<Member<Callable>>): Options {
    let { params } = this;
    const headers = params.headers && attempt.permitted(params.headers);
    if (headers !== params.headers) params = { ...params, headers };
    if (params.providerOptions && !attempt.sharesOrigin) {
      const providerOptions = withoutForeignCredentials(params.providerOptions, attempt.route, this.chain);
      params = { ...params, providerOptions };
    }
    params = withRouteOptions(params, attempt.routeOptions);
    return attempt.signal === params.abortSignal ? params : { ...params, abortSignal: attempt.signal };
  }
}
