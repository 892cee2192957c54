import type { Attempt } from './attempt.ts';
import type { Resume } from './attempt-plan.ts';
import type { Call } from './call.ts';
import { type HeldStream, holdBack } from './hold-back.ts';
import { type Outcome, Race } from './race.ts';
import type { StreamRequest } from './request.ts';
import type { Choice } from './router.ts';
import { continuationOf, Seam } from './seam.ts';

/** Low, so that the estimate is high and the whole answer stays within the caller's limit. */
const BYTES_PER_TOKEN = 3;

/** The race to finish an answer. `start` gives undefined if no route passed. */
export interface Resumption<Target, Chunk> {
  readonly first: Choice<Target>;
  start(): Promise<Outcome<Target, HeldStream<Chunk>> | undefined>;
  cancel(): void;
}

/** A stream that broke reports no usage, so what it spent is estimated. */
export function tokensSpentBy<Target>({ signs }: Attempt<Target>, text: string): number {
  const estimate = Math.ceil(new TextEncoder().encode(text).length / BYTES_PER_TOKEN) + signs.reasoningChunks;
  return Math.max(signs.usage?.outputTokens ?? 0, estimate);
}

/**
 * Picks the route that is to finish `from`'s answer: the next one or, with no other, the same one. If `from` is
 * only overdue, the new attempt is a hedge, and draws on the budget.
 */
export function planResumption<Target, Chunk>(
  call: Call<Target>,
  request: StreamRequest<Target, Chunk>,
  from: Attempt<Target>,
  delivered: { text: string; tokensUsed: number },
): Resumption<Target, Chunk> | undefined {
  const { router } = call;
  const { text, tokensUsed } = delivered;
  const now = call.clock.now();
  if (tokensUsed >= (request.controls?.(from.route).maxTokens ?? Infinity)) return undefined;
  const resume: Resume = { continuation: continuationOf(text), tokensUsed };
  const hedge = from.ended ? undefined : router.nextHedge(now);
  if (!from.ended && !((hedge || !from.plan.isRepeat) && call.hedgeBudget.take(now, false))) return undefined;
  let first = from.ended
    ? router.next(now, resume)
    : hedge && { plan: router.hedge(hedge, now, resume), probes: [] };
  // The same route is asked only once.
  if (!first && from.plan.isRepeat) return undefined;
  first ??= {
    plan: { ...router.again(from.route, now, from.ended ? undefined : 'hedge', resume), isRepeat: true },
    probes: [],
  };
  const choice = first;
  const race = new Race(
    call,
    (attempt) => holdBack(call, request, attempt, text === '' ? undefined : new Seam(text)),
    resume,
  );
  return {
    first: choice,
    start: () =>
      race.run(choice, now).then(
        (outcome) => (outcome.failure ? undefined : outcome),
        () => undefined,
      ),
    cancel: () => race.cancel(),
  };
}
