import {
  type Attributes,
  type Counter,
  type Histogram,
  type MeterProvider,
  type MetricOptions,
  type ObservableResult,
  ValueType,
} from '@opentelemetry/api';
import type { AttemptRecord, SwitchEvent } from '../../src/events.ts';
import type { BenchedRoute } from '../../src/index.ts';

export const SCOPE_NAME = 'fallchain';
/** A pin can name any model, so the names that become series are counted. */
const MAX_NAMES = 200;
/** The conventions' buckets for time to first chunk, doubled on for models that reason for minutes. */
const SECONDS_BUCKETS = Array.from({ length: 16 }, (_, step) => 0.01 * 2 ** step);

const outcomeOf = ({ code, cancelled, repair }: AttemptRecord): string => {
  if (cancelled) return 'cancelled';
  if (repair) return 'repaired';
  return code ? 'failed' : 'answered';
};

/** Why an attempt was made, if it was not the call's plain next step. */
export const purposeOf = ({ hedge, probe, resumed }: AttemptRecord): Attributes => ({
  ...(hedge && { 'fallchain.hedge': true }),
  ...(probe && { 'fallchain.probe': true }),
  ...(resumed && { 'fallchain.resumed': true }),
});

/** The metrics of one meter provider. */
export class Instruments {
  readonly #attempts: Counter;
  readonly #switches: Counter;
  readonly #firstOutput: Histogram;
  readonly #names = new Set<string>();
  readonly #benchSeries = new Map<string, { count: number; attributes: Attributes }>();

  constructor(provider: MeterProvider, benches: () => Iterable<BenchedRoute>) {
    const meter = provider.getMeter(SCOPE_NAME);
    const counting = (unit: string, description: string): MetricOptions => ({
      unit,
      description,
      valueType: ValueType.INT,
    });
    this.#attempts = meter.createCounter('fallchain.attempts', counting('{attempt}', 'Attempts on a route.'));
    this.#switches = meter.createCounter(
      'fallchain.switches',
      counting('{switch}', 'Moves from a route that failed to the next.'),
    );
    this.#firstOutput = meter.createHistogram('fallchain.time_to_first_output', {
      unit: 's',
      description: 'From the start of an attempt to its first text, reasoning or tool call.',
      advice: { explicitBucketBoundaries: SECONDS_BUCKETS },
    });
    meter
      .createObservableGauge(
        'fallchain.benched',
        counting('{route}', 'Routes that are benched or drained now.'),
      )
      .addCallback((result) => this.#observeBenches(benches(), result));
  }

  attempted(chain: string, record: AttemptRecord): void {
    this.#attempts.add(1, {
      'fallchain.chain': this.#bounded(chain),
      'fallchain.route': this.#bounded(record.route),
      'fallchain.outcome': outcomeOf(record),
      ...(record.code && { 'error.type': record.code }),
      ...purposeOf(record),
    });
  }

  switched({ chain, from, to, code, resumed }: SwitchEvent): void {
    this.#switches.add(1, {
      'fallchain.chain': this.#bounded(chain),
      'fallchain.route': this.#bounded(from),
      'fallchain.next_route': this.#bounded(to),
      'error.type': code,
      ...(resumed && { 'fallchain.resumed': true }),
    });
  }

  sawOutput(route: string, streaming: boolean, seconds: number): void {
    this.#firstOutput.record(seconds, {
      'fallchain.route': this.#bounded(route),
      'gen_ai.request.stream': streaming,
    });
  }

  /** A series that is left out keeps its last value, so one that has recovered is reported as 0. */
  #observeBenches(benches: Iterable<BenchedRoute>, result: ObservableResult): void {
    for (const series of this.#benchSeries.values()) series.count = 0;
    // Wrappers that share no store each hold the same bench.
    const distinct = new Map(
      Array.from(benches, (bench) => [JSON.stringify([bench.scope, bench.routeId]), bench]),
    );
    for (const bench of distinct.values()) {
      const route = this.#bounded(bench.route);
      const key = `${bench.code} ${route}`;
      const attributes = { 'fallchain.route': route, 'error.type': bench.code };
      this.#benchSeries.set(key, { count: (this.#benchSeries.get(key)?.count ?? 0) + 1, attributes });
    }
    for (const { count, attributes } of this.#benchSeries.values()) result.observe(count, attributes);
  }

  #bounded(name: string): string {
    if (this.#names.size < MAX_NAMES) this.#names.add(name);
    return this.#names.has(name) ? name : '_OTHER';
  }
}
