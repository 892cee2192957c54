import type { Clock, Timer } from '../clock.ts';
import { callHook } from '../logger.ts';

/**
 * Each attempt looks at its own silence this often. A timer shared between calls would run one call's code in
 * another's async context, which some runtimes forbid.
 */
export const TICK_MS = 250;
/** A tick later than this shows that the process was blocked or suspended, which is not the route's doing. */
const LATE_MS = 500;

export interface Watched {
  /** Any number that changes when the answer moves on. */
  progress(): number;
  /** Returns how soon the next tick is wanted. */
  onTick(now: number): number;
}

/** Measures how long an attempt has been silent. It costs a stream nothing for each chunk. */
export class SilenceTimer {
  /** Up to the latest tick. */
  silentMs = 0;
  longestGapMs = 0;
  wasBlocked = false;
  /** False while the stream waits for its reader, and not for the provider. */
  isReading = true;
  readonly #clock: Clock;
  readonly #watched: Watched;
  #timer: Timer | undefined;
  #tickedAt = 0;
  #progress = 0;
  #isStopped = false;

  constructor(clock: Clock, watched: Watched) {
    this.#clock = clock;
    this.#watched = watched;
  }

  start(now: number, firstTickMs: number): void {
    this.#tickedAt = now;
    this.#timer = this.#clock.setTimer(this.#tick, firstTickMs);
  }

  /** A tick is long overdue: the process is blocked, or the runtime has dropped the timer. */
  isLate(now: number): boolean {
    return now - this.#tickedAt > TICK_MS + LATE_MS;
  }

  silentMsAt(now: number): number {
    return this.silentMs + (this.isLate(now) ? TICK_MS : now - this.#tickedAt);
  }

  /** The first output has come, so silence from here on is a gap. */
  restart(): void {
    this.silentMs = 0;
    this.#progress = -1;
  }

  read(): void {
    this.isReading = true;
    if (this.#timer === undefined && !this.#isStopped) this.start(this.#clock.now(), TICK_MS);
  }

  stop(): void {
    this.#isStopped = true;
    this.#clock.clearTimer(this.#timer);
  }

  readonly #tick = (): void => {
    const now = this.#clock.now();
    const progress = this.#watched.progress();
    this.wasBlocked ||= this.isLate(now);
    if (progress === this.#progress && this.isReading) {
      this.silentMs = this.silentMsAt(now);
      this.longestGapMs = progress === 0 ? 0 : Math.max(this.longestGapMs, this.silentMs);
    } else {
      this.silentMs = 0;
    }
    this.#progress = progress;
    this.#tickedAt = now;
    this.#timer = undefined;
    // A stream that nobody reads must not keep a timer alive.
    if (!this.isReading) return;
    // A tick reads the caller's request, and whatever that throws in a timer would end the process.
    const nextMs = callHook(() => this.#watched.onTick(now)) ?? TICK_MS;
    if (!this.#isStopped) this.#timer ??= this.#clock.setTimer(this.#tick, nextMs);
  };
}
