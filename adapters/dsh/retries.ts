import type { Context } from '@deepseek-ai/cordis';
import type { RouteSource } from '../../src/chains/chain.ts';
import { CHAIN_PROVIDER, type Route } from '../../src/internal.ts';
import type { RetryHints, Sessions } from './sessions.ts';

/** The same routes, with those that have failed this step at the end. */
export function withFailedLast<Target>(
  source: RouteSource<Target>,
  { failed }: RetryHints,
): RouteSource<Target> {
  const order = [...failed.keys()];
  const rank = ({ name }: Route<Target>): number => order.indexOf(name);
  return {
    routeList(entries) {
      const list = source.routeList(entries);
      return { ...list, routes: list.routes.toSorted((a, b) => rank(a) - rank(b)) };
    },
  };
}

/**
 * Tells a step's next try what the last one met, since one failure benches nothing. It also retries an
 * overflow that dsh has given up on, if the chain has a larger window.
 */
export function followRetries(ctx: Context, sessions: Sessions): void {
  ctx.on(
    'agent/request-error',
    async ({ agent, provider, failure, signal }, next) => {
      const state = provider === CHAIN_PROVIDER ? sessions.peek(agent.id) : undefined;
      const last = state?.lastFailure;
      if (state) state.lastFailure = undefined;
      const action = await next();
      if (!state || !last || signal.aborted) return action;
      if (action) {
        state.retry = last;
        return action;
      }
      if (failure.code !== 'CONTEXT_WINDOW_EXCEEDED' || last.passesOverflow || !last.hasLargerWindow)
        return action;
      state.retry = { ...last, passesOverflow: true };
      return { kind: 'retry' };
    },
    // llm-retry and compaction ask no later listener once they have an answer.
    { global: true, prepend: true },
  );
}
