import type { CallEvent } from '../../src/events.ts';
import type { Fallbacks } from '../../src/fallbacks.ts';
import type { BenchedRoute, ChainSpec } from '../../src/index.ts';
import type { Route } from '../../src/internal.ts';
import { TAKES_NO_IMAGES } from './images.ts';
import { backupRow, type Cause, describeReturn, noAnswerRow, returnRow } from './rows.ts';
import { type SessionState, sharesHealth } from './sessions.ts';

const NO_IMAGES: Cause = { code: 'INVALID_REQUEST', reason: 'No image support' };
/** For a first model that this call passed over because another call is probing it. */
const EARLIER_FAILURE: Cause = { code: 'UNKNOWN', reason: 'Earlier failure' };

/** Follows one call, and gives its session a row when the answers start to come from another model. */
export class CallReport {
  /** The routes that failed in this call, in that order. */
  readonly failed: Map<string, Cause> = new Map();
  /** Every route that could take the call has failed. */
  isExhausted = false;
  readonly #state: SessionState;
  readonly #chain: ChainSpec;
  readonly #fallbacks: Fallbacks;
  readonly #routes: readonly Route<unknown>[];
  readonly #failedBefore: ReadonlyMap<string, Cause> | undefined;
  /** The first model's bench when the call went past it. A probe may end it before the answer comes. */
  #bench: BenchedRoute | undefined;
  #skipCause: Cause | undefined;
  #hasSwitched = false;

  /** `routes` are in the chain's own order. `failedBefore` is from the step's earlier tries. */
  constructor(
    state: SessionState,
    chain: ChainSpec,
    routes: readonly Route<unknown>[],
    failedBefore: ReadonlyMap<string, Cause> | undefined,
  ) {
    this.#state = state;
    this.#chain = chain;
    this.#fallbacks = state.fallbacksFor(chain);
    this.#routes = routes;
    this.#failedBefore = failedBefore;
  }

  readonly listen = (event: CallEvent): void => {
    switch (event.type) {
      case 'attempt-start':
        if (event.start.route !== this.#first.name || event.attempt.record.probe)
          this.#bench ??= this.#benchNow();
        return;
      case 'attempt-end': {
        const { route, code, status, probe, repair } = event.attempt.record;
        if (code && !probe && !repair) this.failed.set(route, { code, status });
        return;
      }
      case 'skip': {
        const first = event.candidates.find(({ route }) => route === this.#first.name);
        if (first?.skipped === TAKES_NO_IMAGES) this.#skipCause = NO_IMAGES;
        return;
      }
      case 'switch': {
        const { from, to, code, status } = event;
        this.#hasSwitched = true;
        this.#state.addSwitch({ at: Date.now(), chain: this.#chain.id, from, to, code, status });
        return;
      }
      case 'repair':
        this.#state.showOnce('info', `Request refused: ${event.route} is tried again, ${event.change}.`);
        return;
      case 'exhausted':
        this.isExhausted = true;
    }
  };

  /** The call has committed to this route. */
  served(route: Route<unknown>): void {
    const first = this.#first;
    const { pool } = first.entry;
    if (this.isExhausted) this.unanswered();
    else if (route !== first && (pool === undefined || route.entry.pool !== pool))
      this.#showBackup(route.name);
    else if (this.#state.outages.delete(first.name))
      this.#state.show('info', returnRow(route.name, this.#chain.id));
  }

  /** The call has failed before any output. llm-retry walks the chain again and again, and one row covers that. */
  unanswered(): void {
    const { outages } = this.#state;
    if (!this.isExhausted || outages.get(this.#first.name) === 'no answer') return;
    outages.set(this.#first.name, 'no answer');
    this.#state.show('error', noAnswerRow(this.#chain.id, this.failed));
  }

  get #first(): Route<unknown> {
    return this.#routes[0] as Route<unknown>;
  }

  #benchNow(): BenchedRoute | undefined {
    return this.#fallbacks.status().find(({ routeId }) => routeId === this.#first.id);
  }

  #showBackup(to: string): void {
    const state = this.#state;
    const from = this.#first.name;
    const told = state.outages.get(from);
    if (told !== 'no answer' && told?.to === to) return;
    const benched = this.#bench && this.#bench.code !== 'DRAINED' ? { code: this.#bench.code } : undefined;
    const cause =
      this.failed.get(from) ?? this.#failedBefore?.get(from) ?? this.#skipCause ?? benched ?? EARLIER_FAILURE;
    const change = { at: Date.now(), chain: this.#chain.id, from, to, ...cause };
    state.outages.set(from, change);
    // Another call's failure may have moved this one, and for the session that is a switch too.
    if (!this.#hasSwitched) state.addSwitch(change);
    const back = describeReturn(this.#benchNow(), sharesHealth(this.#fallbacks.config, this.#chain));
    state.show(
      'warn',
      backupRow(change, state.role, cause === NO_IMAGES ? 'passed over while the chat has an image' : back),
    );
  }
}
