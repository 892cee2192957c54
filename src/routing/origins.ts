import type { Chain } from '../chains/chain.ts';
import type { Route } from '../chains/route.ts';
import type { WalkRequest } from '../walk/request.ts';
import { credentialOwner, declaredRoutes } from './credentials.ts';

/** Which of a chain's routes a call's own key and headers were written for. */
export class Origins<Target> {
  readonly #routes: readonly Route<Target>[];
  readonly #ownsKey: ((route: Route<Target>) => boolean) | undefined;
  readonly #owner: Route<Target> | undefined;

  /** Throws if the call carries a key and the chain cannot tell whose it is. */
  constructor(
    chain: Chain<Target>,
    routes: readonly Route<Target>[],
    firstEntry: Route<Target>,
    {
      credentials,
      credentialProvider,
    }: Pick<WalkRequest<Target, never>, 'credentials' | 'credentialProvider'>,
  ) {
    const provider = credentialProvider ?? chain.fallbacks.options.credentialProvider;
    const ownsKey = credentials && credentialOwner(chain, routes, credentials);
    this.#routes = routes;
    this.#ownsKey = ownsKey;
    const declared = chain.root || provider !== undefined ? declaredRoutes(chain) : [firstEntry];
    const isTheirs = ({ entry }: Route<Target>): boolean => entry.provider === provider;
    this.#owner =
      (chain.root ?? chain).inline || provider === undefined
        ? declared[0]
        : (declared.find(isTheirs) ??
          routes.find((route) => isTheirs(route) && route.entry.baseUrl === undefined));
  }

  sendsCredentials(route: Route<Target>): boolean {
    return this.#ownsKey?.(route) ?? false;
  }

  sharesOrigin(route: Route<Target>): boolean {
    const owner = this.#owner;
    if (route === owner || this.sendsCredentials(route)) return true;
    // A subagent's chain binds its parent's entries anew.
    return route.site === undefined ? route.id === owner?.id : route.site === owner?.site;
  }

  /** A call with a tenant's key runs at once only on routes that use that key. */
  mayRace(route: Route<Target>): boolean {
    return !this.#ownsKey || this.#ownsKey(route) || !this.#routes.some(this.#ownsKey);
  }
}
