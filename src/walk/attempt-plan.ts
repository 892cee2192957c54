import type { Route } from '../chains/route.ts';
import type { Control } from '../classify/types.ts';
import type { Lesson } from '../history/lessons.ts';
import type { AttemptHistory } from '../history/view.ts';
import type { Repair } from '../memory/learned-limits.ts';
import type { Lease } from '../memory/lease.ts';
import type { Adjustments, Continuation } from './request.ts';

/** What an attempt that finishes another's answer must know of it. */
export interface Resume {
  /** Undefined if the caller has no text yet, and the answer starts afresh. */
  readonly continuation: Continuation | undefined;
  /** How much of the caller's output limit is spent. */
  readonly tokensUsed: number;
}

/** All that is settled before an attempt starts. A repair or a retry makes a new one from it. */
export interface AttemptPlan<Target> {
  readonly route: Route<Target>;
  readonly lease: Lease;
  /** The route's place among those that the call has started. */
  readonly order: number;
  /** Set if the attempt is a duplicate of another. */
  readonly role: 'hedge' | 'probe' | undefined;
  readonly resume: Resume | undefined;
  /** The route is being asked to finish its own answer, which happens only once. */
  readonly isRepeat?: true;
  readonly sendsCredentials: boolean;
  readonly adjustments: Adjustments | undefined;
  readonly fitting: AttemptHistory | undefined;
  readonly repaired: readonly (Control | 'history')[];
  /** What to remember if the route then answers. */
  readonly unproven: readonly (Repair | Lesson)[];
  readonly retries: number;
}
