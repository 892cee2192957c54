import {
  type AnswerProgress,
  type AttemptContext,
  type CallRequest,
  type Chain,
  type ModelKind,
  type Route,
  walkCall,
} from '../../../src/internal.ts';
import { BaseRequest, servedMetadata } from '../base-request.ts';
import { unstamped } from '../history/stamps.ts';
import type { CommonParams, Member, ProviderOptions } from '../types.ts';

interface CommonResult {
  providerMetadata?: object;
  response?: { headers?: AnswerProgress['headers'] };
}

/** How to call one kind of model that answers in one piece. */
export interface KindOfCall<Callable, Options, Result> {
  readonly kind: ModelKind;
  call(model: Callable, options: Options): PromiseLike<Result>;
  /** The input, whose size says how long a call may take. */
  inputOf(options: Options): unknown;
  /** Notes `output` and any usage in `attempt.signs`, or throws if the result is unusable. */
  observe(result: Result, options: Options, attempt: AttemptContext<Member<Callable>>): void;
  /** Why the route cannot take this call, if it cannot. */
  misfit?(route: Route<Member<Callable>>, options: Options): string | undefined;
  /** What goes under `providerMetadata.fallchain`, if that is more than who answered. */
  metadata?(served: ProviderOptions[string], result: Result): object;
}

class KindRequest<Callable, Options extends CommonParams, Result extends CommonResult>
  extends BaseRequest<Callable, Options>
  implements CallRequest<Member<Callable>, Result>
{
  readonly #how: KindOfCall<Callable, Options, Result>;

  constructor(how: KindOfCall<Callable, Options, Result>, chain: Chain<Member<Callable>>, options: Options) {
    super(how.kind, chain, options);
    this.#how = how;
  }

  /** The other kinds cost too much to send twice. */
  get idempotent(): boolean {
    return this.kind === 'embedding' || this.kind === 'reranking';
  }

  get prompt(): unknown {
    return this.#how.inputOf(this.params);
  }

  override misfit(route: Route<Member<Callable>>, sharesOrigin: boolean): string | undefined {
    return super.misfit(route, sharesOrigin) ?? this.#how.misfit?.(route, this.params);
  }

  call(attempt: AttemptContext<Member<Callable>>): PromiseLike<Result> {
    const { model, relaysPrompt } = attempt.route.target;
    const options = this.optionsFor(attempt);
    return this.#how.call(model, relaysPrompt ? unstamped(options) : options);
  }

  observe(result: Result, attempt: AttemptContext<Member<Callable>>): void {
    attempt.signs.headers = result.response?.headers;
    attempt.signs.finish = 'stop';
    this.#how.observe(result, this.params, attempt);
  }
}

/** Walks a chain for one call to a model of any kind but language. */
export async function callChain<Callable, Options extends CommonParams, Result extends CommonResult>(
  how: KindOfCall<Callable, Options, Result>,
  chain: Chain<Member<Callable>>,
  options: Options,
): Promise<Result> {
  const served = await walkCall(chain, new KindRequest(how, chain, options));
  const { result } = served;
  const metadata = servedMetadata(served);
  const fallchain = how.metadata?.(metadata, result) ?? metadata;
  return { ...result, providerMetadata: { ...result.providerMetadata, fallchain } };
}
