import type { Chain } from '../chains/chain.ts';
import { findBadAnswer, findEmptyAnswer } from './answer-checks.ts';
import { Call } from './call.ts';
import { Race, type Serve } from './race.ts';
import type { CallRequest, Served } from './request.ts';
import { settleAnswered } from './settle.ts';

/** Walks a chain for a call that returns its answer in one piece. */
export async function walkCall<Target, Result>(
  chain: Chain<Target>,
  request: CallRequest<Target, Result>,
): Promise<Served<Target> & { result: Result }> {
  const { store, options } = chain.fallbacks;
  if (store.loading) await store.loading;
  const call = new Call(chain, request, false);
  const serve: Serve<Target, Result> = async (attempt) => {
    const value = await request.call(attempt);
    if (attempt.ended && !call.stopped) return { attempt, value };
    request.observe(value, attempt);
    attempt.notePiece();
    const failure =
      findEmptyAnswer(attempt, request) ??
      (attempt.plan.role === 'probe' ? undefined : findBadAnswer(value, attempt, request, options.accept));
    return { attempt, value, failure: failure instanceof Promise ? await failure : failure };
  };
  const first = call.start(call.startedAt);
  try {
    const { attempt, value } = await new Race(call, serve).run(first, call.startedAt);
    settleAnswered(call, attempt);
    call.end();
    return { result: value, attempt, attempts: call.attempts, chainId: call.chainId };
  } catch (error) {
    throw call.failWith(error);
  }
}
