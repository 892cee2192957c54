import * as z from 'zod/mini';
import { CommandError } from '../failure.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const TIME_OF_DAY = /^\d{1,2}:\d\d$/;
const FORMS = 'Write 23:30, 2030-01-07T23:30 or 2030-01-07T23:30+01:00.';

/** `2030-01-07 23:30`, on the zone's clocks. Swedish dates are ISO dates. */
export const wallClock = (at: number, timeZone: string): string =>
  new Date(at).toLocaleString('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });

const asUtc = (wall: string): number => Date.parse(`${wall.replace(' ', 'T')}Z`);

function offsetAt(at: number, zone: string): number {
  return asUtc(wallClock(at, zone)) - Math.floor(at / MINUTE_MS) * MINUTE_MS;
}

/** The moments at which the zone's clocks show this time: none or two when they change. */
function momentsShowing(wall: string, zone: string): number[] {
  const utc = asUtc(wall);
  const offsets = new Set([utc - DAY_MS, utc + DAY_MS].map((at) => offsetAt(at, zone)));
  return [...offsets]
    .filter((offset) => offsetAt(utc - offset, zone) === offset)
    .map((offset) => utc - offset);
}

/** Reads `--at`. A time without an offset is on the zone's clocks. */
export function parseMoment(written: string, zone: string): number {
  const text = written.trim().toUpperCase().replace(' ', 'T');
  const today = wallClock(Date.now(), zone).slice(0, 10);
  const [, wall = '', offset = ''] = /^(.*?)(Z|[+-]\d\d:\d\d)?$/s.exec(text) ?? [];
  const full = TIME_OF_DAY.test(wall) ? `${today}T${wall.padStart(5, '0')}` : wall;
  const isValid = z.iso.datetime({ local: true }).safeParse(full).success && /^(19[7-9]|[2-8])/.test(full);
  const stated = Date.parse(`${full}${offset || 'Z'}`);
  if (!isValid || Number.isNaN(stated)) throw new CommandError('USAGE', `--at is not a time. ${FORMS}`);
  if (offset) return stated;
  const [moment, twin] = momentsShowing(full, zone);
  if (moment !== undefined && twin === undefined) return moment;
  const fault = moment === undefined ? 'never happens' : 'happens twice';
  throw new CommandError(
    'USAGE',
    `--at: ${full} ${fault} in ${zone}, since the clocks change. Add an offset, such as +01:00.`,
  );
}
