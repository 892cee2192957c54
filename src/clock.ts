export type Timer = ReturnType<typeof setTimeout>;

/** The core's only source of time and randomness, so that a test can replace both. */
export interface Clock {
  /** Epoch milliseconds, except that it never goes back when the wall clock does. */
  now(): number;
  setTimer(callback: () => void, ms: number): Timer;
  clearTimer(timer: Timer | undefined): void;
  random(): number;
}

/** The two clocks drift apart a little all the time. Losing this much between two readings is a change. */
const SET_BACK_MS = 5_000;

let lastWall = Date.now();
let lastUptime = performance.now();
let correctionMs = 0;

/** Uptime alone would do for going back, but it stands still while the machine sleeps, and benches must not. */
function steadyNow(): number {
  const wall = Date.now();
  if (wall === lastWall) return wall + correctionMs;
  const uptime = performance.now();
  const passedMs = Math.max(uptime - lastUptime, 0);
  const lostMs = passedMs - (wall - lastWall);
  if (wall < lastWall || lostMs > SET_BACK_MS) correctionMs += Math.round(lostMs);
  lastWall = wall;
  lastUptime = uptime;
  return wall + correctionMs;
}

export const systemClock: Clock = {
  now: steadyNow,
  setTimer: (callback, ms) => setTimeout(callback, ms),
  clearTimer: (timer) => clearTimeout(timer),
  random: () => Math.random(),
};

/** What the wall clock will show at one of the clock's own times. */
export function wallTime(clock: Clock, time: number): number {
  clock.now();
  return clock === systemClock ? time - correctionMs : time;
}
