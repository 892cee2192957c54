import { routeLabel } from '../config/entries.ts';
import type { Entry } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import { canonicalEndpoint, type ModelFacts } from './route.ts';

/** Host packages read a missing key from the environment, so an endpoint with no key of its own gets this. */
export const NO_KEY = 'no-key';

/** What a provider function is given beside the model name. `apiKey` is the value of `keyEnv`, already read. */
export type RouteRequest = Omit<Entry, 'instance'>;

const ADVICE =
  'Give the provider as a function (model, route) that passes on route.baseUrl and route.apiKey.';

const environment = (): Record<string, string | undefined> => globalThis.process?.env ?? {};

export function bindingError(entry: Entry, problem: string, cause?: unknown): FallchainError {
  return new FallchainError(
    'INVALID_CONFIG',
    `${routeLabel(entry)}: ${problem}`,
    cause ? { cause } : undefined,
  );
}

/** People paste keys into `keyEnv`, so its value is shown in a message only if it is plainly a variable's name. */
export function showableVariable(name: string | undefined): string | undefined {
  return name !== undefined && (name in environment() || /^[A-Z][A-Z\d_]*$/.test(name)) ? name : undefined;
}

export function routeRequestOf(entry: Entry): RouteRequest {
  const fromEnvironment = entry.keyEnv === undefined ? undefined : environment()[entry.keyEnv]?.trim();
  const apiKey = entry.apiKey ?? fromEnvironment;
  if (entry.keyEnv !== undefined && !apiKey) {
    const name = showableVariable(entry.keyEnv);
    throw bindingError(
      entry,
      name
        ? `its keyEnv, ${name}, is not set in the environment.`
        : 'its keyEnv names no variable that is set; a key itself goes in apiKey.',
    );
  }
  return { ...entry, apiKey: apiKey ?? (entry.baseUrl === undefined ? undefined : NO_KEY) };
}

/** Refuses a model that was built without the entry's own endpoint or key, as far as `facts` can show. */
export function assertApplied(request: RouteRequest, facts: ModelFacts, sawRequest: boolean): void {
  const { baseUrl, apiKey } = request;
  if (baseUrl !== undefined) {
    const applied = facts.endpoint
      ? `${canonicalEndpoint(facts.endpoint)}/`.startsWith(`${canonicalEndpoint(baseUrl)}/`)
      : sawRequest;
    if (!applied) throw bindingError(request, `its provider does not apply the entry's baseUrl. ${ADVICE}`);
  }
  if (apiKey === undefined || facts.key === apiKey) return;
  if (apiKey !== NO_KEY) {
    if (facts.key === undefined && sawRequest) return;
    throw bindingError(request, `its provider does not apply the entry's key. ${ADVICE}`);
  }
  const inherited = Object.entries(environment()).find(
    ([name, value]) => value && value === facts.key && /KEY|TOKEN|SECRET/i.test(name),
  );
  if (inherited) {
    throw bindingError(request, `its provider would send ${inherited[0]} to the entry's baseUrl. ${ADVICE}`);
  }
}

const sameEndpoint = (a: ModelFacts, b: ModelFacts): boolean =>
  canonicalEndpoint(a.endpoint ?? '') === canonicalEndpoint(b.endpoint ?? '');

/** Catches a provider's own key on its way to an entry's baseUrl, wherever the provider got it from. */
export class ProviderKeys {
  /** For each provider, the last model built with its usual endpoint, and the last built for a keyless `baseUrl`. */
  #seen:
    | Map<string, { own?: ModelFacts; keyless?: { request: RouteRequest; facts: ModelFacts } }>
    | undefined;

  assertNotInherited(request: RouteRequest, facts: ModelFacts): void {
    if (!facts.key || facts.key === request.apiKey) return;
    this.#seen ??= new Map();
    const seen = {
      ...this.#seen.get(request.provider),
      ...(request.baseUrl === undefined ? { own: facts } : { keyless: { request, facts } }),
    };
    const { own, keyless } = seen;
    if (own && keyless && own.key === keyless.facts.key && !sameEndpoint(own, keyless.facts)) {
      throw bindingError(
        keyless.request,
        `its provider would send its own key to the entry's baseUrl. ${ADVICE}`,
      );
    }
    this.#seen.set(request.provider, seen);
  }
}
