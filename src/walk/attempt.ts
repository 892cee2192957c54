import type { Route } from '../chains/route.ts';
import type { Policy, TimeLimit } from '../config/types.ts';
import { FallchainError } from '../errors.ts';
import type { AttemptRecord, AttemptTelemetry } from '../events.ts';
import type { AttemptHistory } from '../history/view.ts';
import { callHook } from '../logger.ts';
import { withoutCredentials } from './credentials.ts';
import type { Adjustments, AnswerProgress, AttemptContext, ChunkSource } from './request.ts';
import type { Visit } from './visit.ts';

/** One try on one route. It owns the try's abort signal, its time limits and its open stream. */
export class Attempt<Target> implements AttemptContext<Target> {
  readonly visit: Visit<Target>;
  readonly route: Route<Target>;
  readonly signal: AbortSignal | undefined;
  readonly adjustments: Adjustments | undefined;
  readonly fitting: AttemptHistory | undefined;
  readonly sendsCredentials: boolean;
  readonly signs: AnswerProgress = {
    output: false,
    finish: undefined,
    expectsFinish: false,
    usage: undefined,
    reasoningChunks: 0,
    reasoningTokens: 0,
    refusal: false,
    unresumable: false,
    providerToolRan: false,
    headers: undefined,
  };
  readonly sharesOrigin: boolean = true;
  readonly continuation = undefined;
  state: unknown;
  readonly record: AttemptRecord;
  readonly startedAt: number;
  telemetry: AttemptTelemetry | undefined;
  ended = false;
  readonly #firstOutputMs: TimeLimit;
  readonly #idleMs: TimeLimit;
  readonly #controller: AbortController | undefined;
  #source: ChunkSource<unknown> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #interrupt: ((reason: unknown) => void) | undefined;
  #outputNoted = false;

  constructor(
    visit: Visit<Target>,
    policy: Policy,
    signal: AbortSignal | undefined,
    streams: boolean,
    now: number,
  ) {
    const { route } = visit;
    this.visit = visit;
    this.route = route;
    this.adjustments = visit.adjustments;
    this.fitting = visit.fitting;
    this.sendsCredentials = visit.sendsCredentials;
    this.record = { route: route.name, durationMs: 0 };
    this.startedAt = now;
    this.#firstOutputMs = route.entry.firstOutputTimeoutMs ?? policy.firstOutputTimeoutMs;
    this.#idleMs = streams && (route.entry.idleTimeoutMs ?? policy.idleTimeoutMs);
    this.#controller = streams || this.#firstOutputMs ? new AbortController() : undefined;
    this.signal = this.#controller?.signal ?? signal;
    if (this.#firstOutputMs) this.#expireIn(this.#firstOutputMs, 'gave no output within');
  }

  permitted<Value>(fields: Readonly<Record<string, Value>>): Readonly<Record<string, Value>> {
    return this.sendsCredentials ? fields : withoutCredentials(fields);
  }

  get timesGaps(): boolean {
    return Boolean(this.#idleMs);
  }

  /** Makes a wait end at a time limit even if the host ignores its abort signal. */
  limit<T>(work: PromiseLike<T>): PromiseLike<T> {
    if (!this.#firstOutputMs && !this.#idleMs) return work;
    return new Promise((resolve, reject) => {
      this.#interrupt = reject;
      work.then(resolve, reject);
    });
  }

  adopt(source: ChunkSource<unknown>): void {
    this.#source = source;
    if (this.signal?.aborted) this.#closeSource();
  }

  /** Call after each piece has been observed, until one is output. */
  notePiece(): void {
    if (this.#outputNoted || !this.signs.output) return;
    this.#outputNoted = true;
    clearTimeout(this.#timer);
    if (this.telemetry) callHook(() => this.telemetry?.onFirstOutput?.());
  }

  /** Starts timing a gap between chunks. Before output, a first-output setting governs if there is one. */
  awaitChunk(): void {
    if (!this.#idleMs || this.ended) return;
    const firstOutputGoverns = this.#firstOutputMs || this.route.entry.firstOutputTimeoutMs === false;
    if (this.signs.output || !firstOutputGoverns) this.#expireIn(this.#idleMs, 'was silent for');
  }

  /** Time that a slow reader takes is not the provider's silence. */
  pause(): void {
    if (this.#idleMs) clearTimeout(this.#timer);
  }

  /** Tells the provider to stop, and closes its socket. */
  abort(reason?: unknown): void {
    this.#controller?.abort(reason);
    this.#closeSource();
  }

  end(outcome?: Pick<AttemptRecord, 'code' | 'status' | 'repair' | 'cancelled'>): void {
    if (this.ended) return;
    this.ended = true;
    if (this.#timer !== undefined) clearTimeout(this.#timer);
    this.record.durationMs = Date.now() - this.startedAt;
    if (outcome) Object.assign(this.record, outcome);
    if (this.telemetry) callHook(() => this.telemetry?.onEnd?.(this.record, this.signs.usage));
  }

  #expireIn(ms: number, what: string): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      const error = new FallchainError('TIMEOUT', `${this.route.name} ${what} ${ms} ms.`);
      this.#interrupt?.(error);
      this.abort(error);
    }, ms);
  }

  #closeSource(): void {
    const source = this.#source;
    this.#source = undefined;
    if (source) callHook(async () => source.return?.());
  }
}
