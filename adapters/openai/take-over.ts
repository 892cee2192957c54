import type { Attempt, StreamState, Transcript } from './types.ts';

/** Hands the transcript of what the caller has had to the attempt that finishes the answer. */
export function takeOver<Kept extends Transcript>(broken: Attempt, next: Attempt): Kept {
  const { spliced, own } = broken.state as StreamState<Kept>;
  const state = next.state as StreamState<Kept>;
  state.spliced = spliced ?? (own as Kept);
  return state.spliced;
}
