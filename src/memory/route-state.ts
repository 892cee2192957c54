import { FailureRuns } from '../health/failure-runs.ts';
import type { HistoryLessons } from '../history/lessons.ts';
import type { HedgeBudget } from './hedge-budget.ts';
import { Latency } from './latency.ts';
import type { LearnedLimits } from './learned-limits.ts';
import { Silence } from './silence.ts';

/** Where a bench is kept that several tenants have borne out. No tenant's own name is left in this form. */
export const ALL_SCOPES = '\0all';

/** What this process knows of one route, whoever calls it. */
export class RouteStats {
  /** How many first outputs the route has given. */
  outputs = 0;
  /** Made once a tenant has had to wait, since tenants who each call seldom could never find an outage alone. */
  allScopes: RouteState | undefined;
  limits: LearnedLimits | undefined;
  /** For the chains that start on this route. */
  hedgeBudget: HedgeBudget | undefined;
  /** In a pool: the calls that the member has taken, divided by its weight. */
  load: number;
  /** In a pool: until then, the member's own headers say that it has no room. */
  spentUntil = 0;
  readonly #latencies: Record<string, Latency> = {};

  /** `load` starts at random, so that new processes do not all begin on a pool's first member. */
  constructor(load: number) {
    this.load = load;
  }

  /** `callKind` is `stream`, or the kind of model for a plain call. */
  latency(callKind: string): Latency {
    this.#latencies[callKind] ??= new Latency(callKind === 'stream');
    return this.#latencies[callKind];
  }
}

/** What this process has done about a bench. It lasts until the route is back. */
export interface BenchProgress {
  readonly since: number;
  /** The user has been told that calls are leaving the route. */
  announced: boolean;
  /** Calls that wanted the route since its last failure or probe. */
  callsPassed: number;
  probedAt: number | undefined;
  /** Probes in a row that ended before they could show anything. */
  cutShort: number;
  /** One probe at a time may wait much longer than the route used to take. */
  hasLongProbe: boolean;
  /** The longest silence that a copy, and that a caller's own probe, has met. The next may wait twice as long. */
  silentCopyMs: number;
  silentCallMs: number;
  /** A caller gave up on its own probe, so none waits this long again. */
  callersLimitMs: number;
  /** A probe that was accepted and stayed silent keeps the next one off until then. */
  nextProbeAt: number;
  /** No caller is made to wait on a silent route again before then. */
  nextOrdinaryProbeAt: number;
}

/** What this process has seen of one route in one scope. */
export class RouteState {
  readonly scope: string;
  readonly stats: RouteStats;
  readonly runs: FailureRuns = new FailureRuns();
  succeededAt = Number.NEGATIVE_INFINITY;
  /** The positions of the latest attempts to give output, and to give a whole answer. */
  lastOutput = 0;
  lastWhole = 0;
  /**
   * The latest failure, for as long as no later attempt has done better. `unconfirmed` marks the request, if the
   * failure would be a lasting one but was only read from words.
   */
  failure: { position: number; afterOutput: boolean; benched: boolean; unconfirmed?: string } | undefined;
  bench: BenchProgress | undefined;
  /** Those that may be this tenant's alone. The model's own are in `stats`. */
  limits: LearnedLimits | undefined;
  lessons: HistoryLessons | undefined;
  silence: Silence | undefined;

  constructor(scope: string, stats: RouteStats) {
    this.scope = scope;
    this.stats = stats;
  }

  watchSilence(): Silence {
    this.silence ??= new Silence(this.stats, this.scope === ALL_SCOPES);
    return this.silence;
  }

  benchProgress(now: number): BenchProgress {
    this.bench ??= {
      since: now,
      announced: false,
      callsPassed: 0,
      probedAt: undefined,
      cutShort: 0,
      hasLongProbe: false,
      silentCopyMs: 0,
      silentCallMs: 0,
      callersLimitMs: Number.POSITIVE_INFINITY,
      nextProbeAt: 0,
      nextOrdinaryProbeAt: 0,
    };
    return this.bench;
  }
}
