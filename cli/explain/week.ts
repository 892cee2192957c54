import { resolveWildcards, routeLabel } from '../../src/config/entries.ts';
import { groupedByPool } from '../../src/config/pools.ts';
import type { ChainConfig, Entry, TimeSlot } from '../../src/config/types.ts';
import { activeSlot } from '../../src/slots/index.ts';
import { localTime } from '../../src/slots/local-time.ts';
import { type Line, type Span, styled } from '../output.ts';

const MINUTE_MS = 60_000;
const DAY_MINUTES = 1_440;
const CELL_MINUTES = 30;
const DAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const COLOURS = ['cyan', 'magenta', 'yellow', 'green', 'blue'] as const;

/** Part of one day, in minutes after local midnight, in which one slot or the chain's own entries hold. */
export interface Stretch {
  day: number;
  start: number;
  end: number;
  slot: TimeSlot | undefined;
}

const clock = (minute: number): string =>
  [Math.floor(minute / 60), minute % 60].map((part) => String(part).padStart(2, '0')).join(':');

export const dayName = (day: number): string => DAYS[day] ?? '';

export function windowOf(slot: TimeSlot): string {
  if (slot.kind === 'preset') return `preset ${slot.preset}, in UTC+8`;
  const days = slot.days.map(dayName).join(' ') || 'daily';
  return `${clock(slot.start)}-${clock(slot.end)} ${days}, ${slot.tz}`;
}

/** Monday to Sunday around `at`. The router's own `activeSlot` is asked about every minute. */
export function weekOf(slots: readonly TimeSlot[], at: number, zone: string): Stretch[] {
  const dayAt = (time: number): number => localTime(zone, time).day;
  const startsWeek = (time: number): boolean => dayAt(time - MINUTE_MS) === 0 && dayAt(time) === 1;
  let time = at;
  while (!startsWeek(time)) time -= MINUTE_MS;
  const week: Stretch[] = [];
  do {
    const { day, minute } = localTime(zone, time);
    const slot = activeSlot(slots, time);
    const last = week.at(-1);
    if (last?.day === day && last.slot === slot) last.end = minute + 1;
    else week.push({ day, start: minute, end: minute + 1, slot });
    time += MINUTE_MS;
  } while (!startsWeek(time));
  return week;
}

export const describeWeek = (week: readonly Stretch[]): object[] =>
  week.map(({ day, start, end, slot }) => ({
    day: dayName(day),
    start: clock(start),
    end: clock(end),
    slot: slot?.name ?? null,
  }));

const routesIn = (entries: readonly Entry[]): string =>
  groupedByPool(resolveWildcards(entries))
    .map((members) => members.map(routeLabel).join(' | '))
    .join(', ');

export function drawWeek(chain: ChainConfig, week: readonly Stretch[], at: number, zone: string): Line[] {
  const markOf = (slot: TimeSlot | undefined): Span => {
    if (!slot) return styled('dim', '.');
    const index = chain.timeSlots.indexOf(slot);
    return styled(
      COLOURS[index % COLOURS.length] ?? 'cyan',
      index < 26 ? (index + 10).toString(36).toUpperCase() : '#',
    );
  };
  const now = localTime(zone, at);
  const rows = [1, 2, 3, 4, 5, 6, 0].map((day): Line => {
    const slotted = week.filter((stretch) => stretch.day === day && stretch.slot);
    // A cell shows a slot that holds for any part of it, so that a short one is not lost.
    const cells = Array.from({ length: DAY_MINUTES / CELL_MINUTES }, (_, cell) => {
      const from = cell * CELL_MINUTES;
      return markOf(slotted.find(({ start, end }) => start < from + CELL_MINUTES && end > from)?.slot);
    });
    return [`${dayName(day)}  `, ...cells, day === now.day ? `  < ${clock(now.minute)}` : ''];
  });
  const hours = Array.from({ length: 8 }, (_, step) => clock(step * 180)).join(' ');
  const legend = chain.timeSlots.map((slot): Line => {
    const unused = week.some((stretch) => stretch.slot === slot) ? '' : '; never in force this week';
    return [markOf(slot), `  ${slot.name} (${windowOf(slot)}${unused}): ${routesIn(slot.chain)}`];
  });
  return [
    styled('bold', `The week of chain ${chain.id}, in ${zone}`),
    `     ${hours}`,
    ...rows,
    '',
    ...legend,
    [markOf(undefined), `  its own entries: ${routesIn(chain.entries)}`],
  ];
}
