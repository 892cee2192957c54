import type { ModelProfile } from '@langchain/core/language_models/profile';
import { allRoutes } from '../../src/internal.ts';
import type { MemberChain } from './types.ts';

/** The smallest limits that members state, and only the abilities that all of them state. */
export function sharedProfile(chain: MemberChain): ModelProfile {
  const profiles = allRoutes(chain.binder, chain.spec()).map(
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
  return shared;
}
