import type { ModelProfile } from '@langchain/core/language_models/profile';
import { allRoutes, type Route } from '../../src/internal.ts';
import type { Member, MemberChain } from './types.ts';

export const firstRouteOf = (chain: MemberChain): Route<Member> | undefined =>
  chain.binder.routeList(chain.spec().entries).routes[0];

/** The smallest limits that members state, and only the abilities that all of them state. */
export function sharedProfile(chain: MemberChain): ModelProfile {
  const routes = allRoutes(chain.binder, chain.spec());
  const profiles = routes.map(
    ({ target, contextWindow, maxOutputTokens }): Record<string, unknown> => ({
      ...target.model?.profile,
      maxInputTokens: contextWindow,
      maxOutputTokens,
    }),
  );
  const shared: Record<string, unknown> = {};
  for (const key of new Set(profiles.flatMap(Object.keys))) {
    const values = profiles.map((profile) => profile[key]);
    const limits = values.filter((value) => typeof value === 'number');
    if (limits.length > 0) shared[key] = Math.min(...limits);
    else if (values.some((value) => typeof value === 'boolean')) shared[key] = values.every(Boolean);
  }
  // Tools that are added within a conversation are written in one provider's own blocks.
  if (shared.midConversationTools && new Set(routes.map(({ target }) => target.model?._llmType())).size > 1)
    shared.midConversationTools = false;
  return shared;
}
