import { type MeterProvider, metrics, type TracerProvider, trace } from '@opentelemetry/api';
import type { BenchedRoute, Telemetry } from '../../src/index.ts';
import { traceAttempt } from './attempt-span.ts';
import { Instruments, SCOPE_NAME } from './instruments.ts';
import { Watched } from './watched.ts';

export interface OtelOptions {
  /** The global one unless given. */
  tracerProvider?: TracerProvider | undefined;
  /** The global one unless given. */
  meterProvider?: MeterProvider | undefined;
}

// Kept by provider, so that calling `otelTelemetry` on each request registers nothing new.
const instrumentsByProvider = new WeakMap<MeterProvider, Instruments>();
const watchedByProvider = new WeakMap<MeterProvider, Watched>();
const watchedGlobally = new Watched();

function watchedFor(provider: MeterProvider | undefined): Watched {
  if (!provider) return watchedGlobally;
  const watched = watchedByProvider.get(provider) ?? new Watched();
  watchedByProvider.set(provider, watched);
  return watched;
}

function* benchesFor(provider: MeterProvider): Iterable<BenchedRoute> {
  yield* watchedFor(provider).benched();
  if (provider === metrics.getMeterProvider()) yield* watchedGlobally.benched();
}

/** Spans and metrics for every attempt. Pass the result as the `telemetry` option. */
export function otelTelemetry({ tracerProvider, meterProvider }: OtelOptions = {}): Telemetry {
  // The API has no stand-in for a meter provider that is registered later, so it is looked up on each use.
  const instruments = (): Instruments => {
    const provider = meterProvider ?? metrics.getMeterProvider();
    let found = instrumentsByProvider.get(provider);
    if (!found) {
      found = new Instruments(provider, () => benchesFor(provider));
      instrumentsByProvider.set(provider, found);
    }
    return found;
  };
  return {
    attach(fallbacks) {
      watchedFor(meterProvider).add(fallbacks);
      instruments();
    },
    onAttempt: (start) => traceAttempt((tracerProvider ?? trace).getTracer(SCOPE_NAME), instruments(), start),
    onSwitch: (event) => instruments().switched(event),
  };
}
