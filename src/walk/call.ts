import type { Chain } from '../chains/chain.ts';
import type { Attempt } from './attempt.ts';
import type { CallRequest, Served } from './request.ts';
import { Walk } from './walk.ts';

/** Walks a chain for a call that returns its answer in one piece. */
export async function walkCall<Target, Result>(
  chain: Chain<Target>,
  request: CallRequest<Target, Result>,
): Promise<Served<Target> & { result: Result }> {
  const walk = new Walk<Target, { result: Result; attempt: Attempt<Target> }>(chain, request, false);
  const { result, attempt } = await walk.run(async (attempt) => {
    const result = await request.call(attempt);
    request.observe(result, attempt);
    attempt.notePiece();
    return { result, attempt };
  });
  walk.conclude(attempt);
  return { result, attempt, attempts: walk.attempts, chainId: walk.chainId };
}
