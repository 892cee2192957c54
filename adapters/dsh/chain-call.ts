import type { GenerateOptions, LlmFailure, StreamChunk } from '@deepseek-ai/dsh-llm';
import { isTransient } from '../../src/health/bench-time.ts';
import type { ChainSpec } from '../../src/index.ts';
import { type Route, StreamWalk } from '../../src/internal.ts';
import { activeSlot } from '../../src/slots/index.ts';
import { CallReport } from './call-report.ts';
import type { BoundChain, ModelInfo } from './catalog.ts';
import { finalFailure } from './failure.ts';
import type { CallRoute } from './internals.ts';
import { ChunkRequest } from './request.ts';
import { withFailedLast } from './retries.ts';
import type { RetryHints, SessionState } from './sessions.ts';

export interface BoundCall {
  readonly state: SessionState;
  readonly spec: ChainSpec;
  readonly bound: BoundChain;
}

/** One call to a chain: runs the walk, reports to the session, and leaves hints for dsh's retry of the step. */
export class ChainCall {
  readonly walk: StreamWalk<ModelInfo, StreamChunk>;
  readonly #on: BoundCall;
  readonly #routes: readonly Route<ModelInfo>[];
  readonly #report: CallReport;
  /** Compaction and titles are no step of a turn, and nothing tries them again. */
  readonly #isStep: boolean;
  readonly #hints: RetryHints | undefined;
  readonly #leavesOverflow: boolean;
  readonly #hasTriggerList: boolean;

  /** Throws the walk's guards' errors. */
  constructor(options: GenerateOptions, callRoute: CallRoute, on: BoundCall) {
    const { state, spec, bound } = on;
    const slot = activeSlot(spec.timeSlots, Date.now());
    const { routes } = bound.routeList(slot?.chain ?? spec.entries);
    const fallbacks = state.fallbacksFor(spec);
    this.#on = on;
    this.#routes = routes;
    this.#isStep = options.purpose === undefined;
    this.#hints = this.#isStep ? state.retry : undefined;
    if (this.#isStep) state.retry = state.lastFailure = undefined;
    this.#hasTriggerList = (spec.policy?.triggerCodes ?? fallbacks.config.policy.triggerCodes) !== undefined;
    this.#leavesOverflow = this.#isStep && !this.#hasTriggerList && !this.#hints?.passesOverflow;
    this.#report = new CallReport(state, spec, routes, this.#hints?.failed);
    const binder = this.#hints ? withFailedLast(bound, this.#hints) : bound;
    this.walk = new StreamWalk(
      { fallbacks, binder, role: state.role, spec: () => spec, listener: this.#report.listen },
      new ChunkRequest(options, callRoute, routes, this.#leavesOverflow),
    );
    if (state.slots.get(spec.id) === slot?.name) return;
    state.slots.set(spec.id, slot?.name);
    const cause = slot ? `Time slot ${slot.name}` : 'No time slot';
    state.show('info', [`${cause}: the chain ${spec.id} starts with ${routes[0]?.name}.`]);
  }

  /** Resolves once a route is committed to. */
  async open(): Promise<void> {
    const { attempt } = await this.walk.open();
    this.#report.served(attempt.route);
    // The walk lets an empty answer follow a tool's result, and dsh still takes it for a failure.
    if (attempt.signs.output || this.#report.isExhausted || this.#hasTriggerList) return;
    this.#report.failed.set(attempt.route.name, { code: 'EMPTY_RESPONSE' });
    this.#noteFailure();
  }

  /** The failure that ends the call, or undefined for an error that is dsh's to handle. */
  fail(error: unknown): LlmFailure | undefined {
    this.#report.unanswered();
    this.#noteFailure();
    return finalFailure(error, () => this.#hasHealthyRoute());
  }

  #noteFailure(): void {
    if (!this.#isStep) return;
    const { failed: now, isExhausted } = this.#report;
    const passing = [...now].filter(
      ([, { code }]) => isTransient(code) || (code === 'EMPTY_RESPONSE' && !this.#hasTriggerList),
    );
    const earlier = [...(this.#hints?.failed ?? [])].filter(([route]) => !now.has(route));
    const overflowed = this.#routes.find(({ name }) => now.get(name)?.code === 'CONTEXT_WINDOW_EXCEEDED');
    const isLarger = (route: Route<ModelInfo>): boolean =>
      route !== overflowed && (route.contextWindow ?? Infinity) > (overflowed?.contextWindow ?? 0);
    this.#on.state.lastFailure = {
      failed: new Map(isExhausted ? [] : [...earlier, ...passing]),
      passesOverflow: this.#hints?.passesOverflow ?? false,
      hasLargerWindow: this.#leavesOverflow && this.#routes.some(isLarger),
    };
  }

  #hasHealthyRoute(): boolean {
    const { state, spec } = this.#on;
    const benched = new Set(
      state
        .fallbacksFor(spec)
        .status()
        .map(({ routeId }) => routeId),
    );
    return this.#routes.some(({ id }) => !benched.has(id));
  }
}
