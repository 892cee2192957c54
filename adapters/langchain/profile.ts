import type { ModelProfile } from '@langchain/core/language_models/profile';
import { allRoutes, type Route } from '../../src/internal.ts';
import type { Member, MemberChain } from './types.ts';

export const firstRouteOf = (chain: MemberChain): Route<Member> | undefined =>
  chain.binder.routeList(chain.spec().entries).routes[0];

const profileOf = (route: Route<Member> | undefined): Record<string, unknown> => ({
  ...route?.target.model?.profile,
});

/** The first model's profile, since agents shape their requests by it. An entry's own limits outrank the model's. */
export function chainProfile(chain: MemberChain): ModelProfile {
  const first = firstRouteOf(chain);
  const profile = profileOf(first);
  if (first?.contextWindow) profile.maxInputTokens = first.contextWindow;
  if (first?.maxOutputTokens) profile.maxOutputTokens = first.maxOutputTokens;
  // Tools that are added within a conversation are written in one provider's own blocks, which others refuse.
  profile.midConversationTools &&= allRoutes(chain.binder, chain.spec()).every(
    (route) =>
      profileOf(route).midConversationTools &&
      route.target.model?._llmType() === first?.target.model?._llmType(),
  );
  return profile;
}

/** An agent asks for native structured output if the first model has it. This route may ignore that request. */
export const lacksFirstModelsSchemas = (chain: MemberChain, route: Route<Member>): boolean =>
  profileOf(firstRouteOf(chain)).structuredOutput === true && profileOf(route).structuredOutput !== true;
