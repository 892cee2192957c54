/** Who may probe a benched route. These are the instance's side of the rules; `script.ts` has Redis' side. */
import { type Lease, MAX_PASSES, TURN_MS } from './format.ts';

/** The instance that reported a failure may be its cause, so it has the next turn only until another wants it. */
export const canTakeOver = ({ holder, running, passes, yielded }: Lease, instance: string): boolean =>
  holder !== instance && !running && (passes === 0 || yielded === true);

/** `spare`: nobody has the turn, and Redis has to be asked for it. */
export function turnOf(lease: Lease, instance: string, now: number): 'mine' | 'taken' | 'spare' {
  if (lease.holder === instance) return lease.yielded && now < lease.until + TURN_MS ? 'taken' : 'mine';
  if (now < lease.until) return 'taken';
  return lease.passes >= MAX_PASSES ? 'mine' : 'spare';
}

/** Stands in until Redis answers. Should Redis have lost the entry, this count is what ends the asking. */
export const askedFor = ({ holder, until, passes, yielded }: Lease, now: number): Lease => ({
  holder,
  until: Math.max(until, now + TURN_MS),
  passes: yielded ? 1 : passes + 1,
});
