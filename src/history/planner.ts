import type { Route } from '../chains/route.ts';
import { readString } from '../classify/read.ts';
import type { HealthStore } from '../health/store.ts';
import type { Dialect } from './dialects.ts';
import { canBeMarked, lastDisowned, learn, lessonOf, stricter } from './lessons.ts';
import { unmet } from './needs.ts';
import { effectOn, planEdits } from './plan.ts';
import { bears, type Writer, writerOf } from './stamp.ts';
import type { AttemptHistory, HistoryEdits, HistoryView, Turn } from './view.ts';

const NO_TURNS: readonly Turn[] = [];

/** Fits one request's history to each route that the walk visits. */
export class HistoryPlanner<Target> {
  readonly #view: HistoryView<Target>;
  readonly #store: HealthStore;
  readonly #firstEntry: Route<Target>;
  readonly #first: Writer;
  /** The first entry wrote it all, which is the healthy case. */
  readonly #unswitched: boolean;
  #read: readonly Turn[] | undefined;

  constructor(view: HistoryView<Target>, firstEntry: Route<Target>, store: HealthStore) {
    this.#view = view;
    this.#store = store;
    this.#firstEntry = firstEntry;
    this.#first = writerOf(view.clientOf(firstEntry), firstEntry);
    this.#unswitched = view.isAllBy(this.#first.stamp, true);
  }

  /** Why the route cannot take this request, if it cannot. */
  misfit(route: Route<Target>, routeList: readonly Route<Target>[]): string | undefined {
    const writer = this.#writerOf(route);
    const first = this.#first;
    if (this.#unswitched && writer === first) return undefined;
    const isInChain = (stamp: string): boolean =>
      routeList.some((other) => bears(stamp, this.#writerOf(other).stamp));
    const standing = { route, writer, firstEntry: this.#firstEntry, first, isInChain };
    for (const need of this.#view.needs(route, routeList)) {
      const reason = unmet(need, standing);
      if (reason) return reason;
    }
    return undefined;
  }

  fittingFor(route: Route<Target>): AttemptHistory {
    const { stamp, dialect } = this.#writerOf(route);
    const isFirstEntry = stamp === this.#first.stamp;
    const lesson = lessonOf(this.#store, route, dialect);
    const allOwn = !lesson?.disowned && (isFirstEntry ? this.#unswitched : this.#view.isAllBy(stamp, false));
    let edits: HistoryEdits | undefined;
    if (!allOwn || !isFirstEntry || lesson) {
      const turns = allOwn ? NO_TURNS : this.#turns();
      edits = this.#plan(turns, stamp, lesson?.dialect ?? dialect, lastDisowned(turns, lesson));
    }
    return { stamp, isFirstEntry, edits };
  }

  /** After a refusal: the history with every turn taken for foreign, unless that is what was just sent. */
  repair(route: Route<Target>, refused: AttemptHistory, error: unknown): AttemptHistory | undefined {
    const refusal = `${readString(error, 'message')} ${readString(error, 'responseBody')}`;
    const turns = this.#turns();
    const sent = refused.edits;
    const dialect = sent?.dialect ?? this.#writerOf(route).dialect;
    const edits = this.#plan(turns, refused.stamp, stricter(dialect, refusal), turns.length);
    const changed = turns.filter(
      (turn, at) =>
        effectOn(turn, edits.foreign[at], edits.dialect) !== effectOn(turn, sent?.foreign[at], dialect),
    );
    const sameRequest =
      changed.length === 0 &&
      edits.dropCacheMarkers === (sent?.dropCacheMarkers ?? false) &&
      edits.pauseThinking === (sent?.pauseThinking ?? false);
    if (sameRequest) return undefined;
    const passedForOwn = turns.some((turn, at) => turn.role === 'assistant' && !sent?.foreign[at]);
    learn(this.#store, route, edits.dialect, passedForOwn ? turns.findLast(canBeMarked) : undefined);
    return { ...refused, edits };
  }

  #plan(turns: readonly Turn[], stamp: string, dialect: Dialect, disownedUpTo: number): HistoryEdits {
    const presumed = this.#first.stamp;
    // A route that was not skipped holds these turns, though perhaps under an earlier key.
    const holders = new Set(turns.filter(({ held }) => held).map((turn) => turn.stamp ?? presumed));
    const isOwn = ({ held, stamp: written = presumed }: Turn, at: number): boolean =>
      held === true || (at > disownedUpTo && (bears(written, stamp) || holders.has(written)));
    // The caller put the markers there for the first entry, so it keeps them until it refuses them.
    return planEdits(turns, isOwn, dialect, !(dialect.cacheMarkers ?? stamp === presumed));
  }

  #turns(): readonly Turn[] {
    this.#read ??= this.#view.turns();
    return this.#read;
  }

  #writerOf(route: Route<Target>): Writer {
    return route === this.#firstEntry ? this.#first : writerOf(this.#view.clientOf(route), route);
  }
}
