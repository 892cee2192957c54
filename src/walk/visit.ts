import type { Route } from '../chains/route.ts';
import type { Control } from '../classify/types.ts';
import type { Ticket } from '../health/health.ts';
import type { AttemptHistory } from '../history/view.ts';
import type { Repair } from './learned-limits.ts';
import type { Adjustments } from './request.ts';

/** A walk's stay on one route: its first attempt there, and any repairs and retries. */
export interface Visit<Target> {
  readonly route: Route<Target>;
  readonly ticket: Ticket;
  readonly sendsCredentials: boolean;
  adjustments: Adjustments | undefined;
  fitting: AttemptHistory | undefined;
  repaired: readonly (Control | 'history')[];
  /** Repairs to remember if the route then answers. */
  unproven?: Repair[];
  retries: number;
}
