import type { AttemptRecord } from '../events.ts';
import type { Served } from './request.ts';

const REGISTRY = Symbol.for('fallchain.attempts');
const SERVED = Symbol.for('fallchain.served');
const DEEPEST_CAUSE = 8;

// On the global object, so that duplicate installs see each other's records.
const holder = globalThis as {
  [REGISTRY]?: WeakMap<object, readonly AttemptRecord[]>;
  [SERVED]?: WeakMap<object, ServedBy>;
};
holder[REGISTRY] ??= new WeakMap();
holder[SERVED] ??= new WeakMap();
const attached = holder[REGISTRY];
const served = holder[SERVED];

/** Who answered a call, and what it took. */
export interface ServedBy {
  chain: string;
  /** `provider/model`, and `#id` if it has one. After a resume, the route that finished the answer. */
  route: string;
  attempts: AttemptRecord[];
}

type Found = Partial<Omit<ServedBy, 'attempts'>> & { attempts: readonly AttemptRecord[] };

/** A value that the AI SDK's stream results fill in later. */
interface Delayed {
  status?: { type: string; value?: unknown; error?: unknown };
}

/** Where each host carries our metadata, or wraps an error. */
interface Carrier {
  /** On `ai` 6, an image result keeps only the label of each image. */
  fallchain?: Partial<ServedBy> & { images?: Partial<ServedBy>[] };
  providerMetadata?: unknown;
  response_metadata?: unknown;
  cause?: unknown;
  errors?: unknown;
  steps?: unknown;
  /** The AI SDK's image result has one for each batch. */
  calls?: unknown;
  _steps?: Delayed;
  /** Of `streamObject`, which has no steps. */
  _providerMetadata?: Delayed;
}

/** Makes `attemptsOf(value)` answer, without changing the value. */
export function attachAttempts(value: unknown, attempts: readonly AttemptRecord[]): void {
  if (typeof value === 'object' && value !== null) attached.set(value, attempts);
}

/** Makes `servedBy(value)` and `attemptsOf(value)` answer, without changing the value. */
export function attachServed(value: unknown, { chainId, attempt, attempts }: Served<unknown>): void {
  if (typeof value === 'object' && value !== null)
    served.set(value, { chain: chainId, route: attempt.route.name, attempts });
}

/** One for each call behind the value. An agent's result has a call for each step. */
function find(value: unknown, depth: number): Found[] {
  if (typeof value !== 'object' || value === null || depth > DEEPEST_CAUSE) return [];
  const carrier: Carrier = value;
  const own = served.get(value) ?? carrier.fallchain?.images?.at(-1) ?? carrier.fallchain;
  const attempts = attached.get(value) ?? own?.attempts;
  if (attempts) return [{ ...own, attempts }];
  // The AI SDK's stream result exposes only promises, and reading those starts the stream.
  const settled = carrier._steps?.status;
  const parts = settled
    ? (settled.value ?? [settled.error])
    : (carrier.steps ?? carrier.calls ?? carrier.errors);
  if (Array.isArray(parts)) return parts.flatMap((part) => find(part, depth + 1));
  const metadata = carrier._providerMetadata
    ? carrier._providerMetadata.status?.value
    : carrier.providerMetadata;
  return find(metadata ?? carrier.response_metadata ?? carrier.cause, depth + 1);
}

/** Each attempt behind a result or an error, in order. Empty if it did not come from a chain. */
export function attemptsOf(resultOrError: unknown): AttemptRecord[] {
  return find(resultOrError, 0).flatMap(({ attempts }) => attempts);
}

/** Who gave a result, or its last step. Undefined if it did not come from a chain. */
export function servedBy(result: unknown): ServedBy | undefined {
  const { chain, route, attempts = [] } = find(result, 0).at(-1) ?? {};
  if (chain === undefined || route === undefined) return undefined;
  // A stream is labelled when it starts, and another route may finish it.
  const finisher = attempts.findLast(({ resumed, code, cancelled }) => resumed && !code && !cancelled);
  return { chain, route: finisher?.route ?? route, attempts: [...attempts] };
}
