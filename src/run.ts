import { Binder, type ModelFactory } from './chains/binder.ts';
import { namedChain } from './chains/chain.ts';
import type { RouteRequest } from './chains/route-request.ts';
import type { Config } from './config/types.ts';
import { FallchainError } from './errors.ts';
import type { Fallbacks } from './fallbacks.ts';
import { attachServed } from './walk/attempts-of.ts';
import { type CallSettings, callSettingsOf } from './walk/call-settings.ts';
import { walkCall } from './walk/plain-call.ts';

/** One attempt with your own client. Pass `signal` on, and turn the client's own retries off. */
export type RunTask<Result> = (
  route: RouteRequest,
  attempt: { signal: AbortSignal },
) => PromiseLike<Result> | Result;

export interface RunOptions extends CallSettings {
  signal?: AbortSignal | undefined;
  /** Running the task twice at once does no harm, so it may be raced and used as a probe. */
  idempotent?: boolean | undefined;
}

/** The task builds its own client, so every provider name will do. */
const asItIs: ModelFactory<RouteRequest> = (_model, route) => route;

const bindings = new WeakMap<
  Fallbacks,
  { binder: Binder<RouteRequest, RouteRequest>; config: () => Config }
>();

function bindingOf(fallbacks: Fallbacks): NonNullable<ReturnType<typeof bindings.get>> {
  let binding = bindings.get(fallbacks);
  if (!binding) {
    const binder = new Binder<RouteRequest, RouteRequest>(
      (route) => ({ target: route, facts: { endpoint: route.baseUrl, key: route.apiKey } }),
      () => asItIs,
    );
    binding = { binder, config: binder.follow(fallbacks) };
    bindings.set(fallbacks, binding);
  }
  return binding;
}

export async function runOnChain<Result>(
  fallbacks: Fallbacks,
  chainId: string,
  task: RunTask<Result>,
  { signal, idempotent, ...settings }: RunOptions = {},
): Promise<Result> {
  if (typeof task !== 'function')
    throw new FallchainError(
      'INVALID_CONFIG',
      "run takes a chain's id, and a function that makes one attempt.",
    );
  const { binder, config } = bindingOf(fallbacks);
  const served = await walkCall<RouteRequest, Result>(namedChain(fallbacks, binder, config, chainId), {
    ...callSettingsOf(settings),
    signal,
    idempotent: idempotent === true,
    async call(attempt) {
      const own = attempt.signal as AbortSignal;
      // The result may be a stream, which the caller must be able to abort after the walk has ended.
      return task({ ...attempt.route.target }, { signal: signal ? AbortSignal.any([own, signal]) : own });
    },
    observe(_result, { signs }) {
      signs.output = true;
    },
    readAnswer: (raw) => ({ text: typeof raw === 'string' ? raw : '', toolCalls: [], raw }),
  });
  attachServed(served.result, served);
  return served.result;
}
