import type { Route } from '../chains/route.ts';
import { readString } from '../classify/read.ts';
import type { Dialect } from './dialects.ts';
import { canBeMarked, type HistoryLessons, type Lesson, requiredBy, stricter } from './lessons.ts';
import { unmet } from './needs.ts';
import { effectOn, planEdits } from './plan.ts';
import { bears, type Writer, writerOf } from './stamp.ts';
import type { AttemptHistory, HistoryEdits, HistoryView, Turn } from './view.ts';

const NO_TURNS: readonly Turn[] = [];

/** Fits one request's history to each route that the call tries. */
export class HistoryPlanner<Target> {
  readonly #view: HistoryView<Target>;
  readonly #firstEntry: Route<Target>;
  readonly #first: Writer;
  /** The first entry wrote every turn, so a call to it needs no edits. */
  readonly #unswitched: boolean;
  #read: readonly Turn[] | undefined;

  constructor(view: HistoryView<Target>, firstEntry: Route<Target>) {
    this.#view = view;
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
    const inChain = { route, writer, firstEntry: this.#firstEntry, first, isInChain };
    for (const need of this.#view.needs(route, routeList)) {
      const reason = unmet(need, inChain);
      if (reason) return reason;
    }
    return undefined;
  }

  historyFor(route: Route<Target>, lessons: HistoryLessons | undefined, now: number): AttemptHistory {
    const { stamp, dialect } = this.#writerOf(route);
    const isFirstEntry = stamp === this.#first.stamp;
    const advice = lessons?.adviceFor(this.#turns(), dialect, now);
    const disownedUpTo = advice?.disownedUpTo ?? -1;
    const allOwn = disownedUpTo < 0 && (isFirstEntry ? this.#unswitched : this.#view.isAllBy(stamp, false));
    const dropsMarkers = advice?.dialect.cacheMarkers === false && dialect.cacheMarkers !== false;
    if (allOwn && isFirstEntry && !dropsMarkers) return { stamp, isFirstEntry, edits: undefined };
    const turns = allOwn ? NO_TURNS : this.#turns();
    return { stamp, isFirstEntry, edits: this.#plan(turns, stamp, advice?.dialect ?? dialect, disownedUpTo) };
  }

  wroteLastTurn(route: Route<Target>): boolean {
    const last = this.#turns().findLast(({ role }) => role === 'assistant');
    return last !== undefined && bears(last.stamp, this.#writerOf(route).stamp);
  }

  /** After a refusal: the history with every turn taken for foreign, unless that is what was just sent. */
  repair(
    route: Route<Target>,
    refused: AttemptHistory,
    error: unknown,
  ): { fitting: AttemptHistory; lesson: Lesson } | undefined {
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
    const disowns = turns.some((turn, at) => turn.role === 'assistant' && !sent?.foreign[at]);
    const lesson = {
      dialect: edits.dialect,
      turn: turns.findLast(canBeMarked),
      disowns,
      required: requiredBy(refusal),
    };
    return { fitting: { ...refused, edits }, lesson };
  }

  #plan(turns: readonly Turn[], stamp: string, dialect: Dialect, disownedUpTo: number): HistoryEdits {
    const presumed = this.#first.stamp;
    // Turns kept at a provider are this route's own, or it would have been skipped. Their stamp may be an earlier key's.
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
