import type { Chain, RouteSource } from '../chains/chain.ts';
import type { Route } from '../chains/route.ts';
import { assertDispatchable, type RouteList } from '../chains/route-list.ts';
import { bindingError } from '../chains/route-request.ts';
import { parsePin } from '../config/delegation.ts';
import type { PinInput } from '../config/input.ts';
import { groupedByPool } from '../config/pools.ts';
import type { Config } from '../config/types.ts';
import { Fallbacks } from '../fallbacks.ts';
import { callHook } from '../logger.ts';
import { type ChildChain, resolveChildChain } from './child-chain.ts';
import { resolveRole, roleWarning } from './roles.ts';

export interface Dispatch {
  /** Set by the program. Never take it from a model's output. */
  pin?: PinInput | undefined;
  role?: string | undefined;
  /** The child's task, whose header may name a role. */
  prompt?: string | undefined;
}

/** What `delegate` returns beside the child's model. */
export interface Delegated extends Pick<ChildChain, 'routes' | 'reason' | 'pinnedBy'> {
  role: string | undefined;
  persona: string | undefined;
}

/** The `fallbackChains` that a dispatch goes through. */
export interface Dispatcher<Target> {
  readonly fallbacks: Fallbacks;
  readonly binder: RouteSource<Target>;
  config(): Config;
}

/** A parent may have a health store of its own. Its child then uses that store, with our config and hooks. */
function sharingHealth(own: Fallbacks, parent: Fallbacks): Fallbacks {
  const { onSwitch, scope, telemetry } = parent.options;
  if (parent.store === own.store && scope === own.options.scope) return own;
  const hooks = new Set([own.options.onSwitch, onSwitch]);
  const child = new Fallbacks(
    { ...own.config, warnings: [] },
    {
      ...parent.options,
      ...own.options,
      store: parent.store,
      scope: scope ?? own.options.scope,
      onSwitch: (event) => {
        for (const hook of hooks) callHook(() => hook?.(event));
      },
      telemetry: undefined,
    },
  );
  // Set afterwards, since telemetry would otherwise watch this short-lived object's health as well.
  child.options.telemetry = own.options.telemetry ?? telemetry;
  return child;
}

/** Refuses a child whose provider has the parent's name, but another endpoint or key. */
function assertSameProvider<Target>(
  parent: RouteList<Target>,
  child: RouteList<Target>,
  sameKey: boolean,
): void {
  const firstEntryOf = ({ routes }: RouteList<Target>): readonly Route<Target>[] =>
    routes.slice(0, groupedByPool(routes.map(({ entry }) => entry))[0]?.length);
  const parents = firstEntryOf(parent);
  const atEndpointOf = (route: Route<Target>): Route<Target>[] =>
    parents.filter(({ endpoint }) => endpoint === route.endpoint);
  const head = firstEntryOf(child).find(
    (route) => !atEndpointOf(route).some(({ origin }) => !sameKey || origin === route.origin),
  );
  if (!head || parents.length === 0) return;
  const moved = atEndpointOf(head).length === 0;
  throw bindingError(
    head.entry,
    `the child takes its provider from its parent, but "${head.entry.provider}" ` +
      `${moved ? 'is at another endpoint' : 'has another key'} here. Give the child a pin that names its provider.`,
  );
}

/** Resolves a dispatch into the child's chain, bound now so that a bad pin fails before the child starts. */
export function delegate<Target>(
  dispatcher: Dispatcher<Target>,
  parent: Chain<Target>,
  dispatch: Dispatch,
): Delegated & { chain: Chain<Target> } {
  const { fallbacks, binder } = dispatcher;
  const config = dispatcher.config();
  const { delegation } = config;
  const now = Date.now();
  const role = resolveRole(config, dispatch);
  const doubt = role ? undefined : roleWarning(config, dispatch);
  if (doubt) fallbacks.logger.warn(doubt);
  const parentSpec = parent.spec();
  const {
    chain: spec,
    warnings,
    ...decision
  } = resolveChildChain({ parent: parentSpec, pin: dispatch.pin, role, delegation, now });
  for (const warning of warnings) fallbacks.logger.warn(warning);

  const parentRoutes = parent.binder.routeList(parent.fallbacks.entriesAt(parentSpec, now));
  // An inherited chain keeps the parent's binding: our providers may give the same names to other accounts.
  const childBinder = decision.reason === 'parent-chain' ? parent.binder : binder;
  const routeList = childBinder.routeList(fallbacks.entriesAt(spec, now));
  assertDispatchable(spec.id, routeList);
  const pin = parsePin(dispatch.pin) ?? (decision.pinnedBy === 'delegation' ? delegation?.pin : undefined);
  const followsParent = decision.reason !== 'role-chain' && (pin?.provider ?? pin?.baseUrl) === undefined;
  // A parent that our own providers built is on their account, even if they rotate its keys.
  const isOurs = parent.binder === binder && !parentRoutes.routes[0]?.entry.instance;
  const needsParentsKey = !isOurs && (pin?.keyEnv ?? pin?.apiKey) === undefined;
  if (followsParent) assertSameProvider(parentRoutes, routeList, needsParentsKey);

  const chain = {
    fallbacks: sharingHealth(fallbacks, parent.fallbacks),
    binder: childBinder,
    spec: () => spec,
    role: role?.id,
    root: parent.root ?? parent,
  };
  return { ...decision, chain, role: role?.id, persona: role?.persona };
}
