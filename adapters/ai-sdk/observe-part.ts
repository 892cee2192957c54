import type { AttemptContext } from '../../src/internal.ts';
import { isMissingFinish, isStrayChunk } from './error-parts.ts';
import { errorInAnswer, isMadeUp, noteUsage, readFinish } from './finish.ts';
import type { FinishPart, Member, Params, StreamResult } from './types.ts';

// Reads a stream's `finish` and `error` parts, and throws if one is a failure.

type Attempt = AttemptContext<Member>;

/** What is kept about one attempt, in its `state`. */
export interface StreamState extends Pick<StreamResult, 'request' | 'response'> {
  /** The options that were sent, if raw chunks are to be turned off in them at the first output. */
  untilOutput: Params | undefined;
  /** The provider has said which model answers. */
  namesModel?: true;
  /** An error part that was let through. The package may then finish with the reason `error`. */
  tolerated?: { error: unknown };
}

export const stateOf = (attempt: Attempt): StreamState => attempt.state as StreamState;

export function observeFinish(part: FinishPart, attempt: Attempt): void {
  const { signs, route } = attempt;
  const state = stateOf(attempt);
  noteUsage(part, signs);
  const { tolerated } = state;
  const followsTolerated = tolerated && part.finishReason?.unified === 'error' && !part.finishReason.raw;
  // After a tolerated error the provider's reason is lost. Usage comes last, so it shows that the answer is whole.
  if (followsTolerated ? !signs.usage : isMadeUp(part, route.target)) {
    if (tolerated && route.entry.requireFinish !== false) throw tolerated.error;
    signs.expectsFinish = true;
    return;
  }
  const finish = followsTolerated ? 'stop' : readFinish(part);
  if (typeof finish !== 'string') throw errorInAnswer(finish, state);
  signs.finish = finish;
  signs.refusal ||= finish === 'filtered' && signs.output;
}

export function observeError(error: unknown, attempt: Attempt): void {
  const isWaived = attempt.route.entry.requireFinish === false && isMissingFinish(error);
  if (!isWaived && !isStrayChunk(error)) throw error;
  stateOf(attempt).tolerated = { error };
}
