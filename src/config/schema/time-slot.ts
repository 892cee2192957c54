import { isTimeZone } from '../../slots/local-time.ts';
import { didYouMean } from '../near-miss.ts';
import type { CustomSlot, PresetSlot } from '../types.ts';
import { entriesSchema } from './entry.ts';
import { isHarmless } from './routing-keys.ts';
import { converted, noted } from './schema.ts';
import { listOf, optional, section } from './structure.ts';
import { flag, name, oneOf, textOr } from './values.ts';

export const PASSED_OVER = 'slot passed over';

const DAY_MINUTES = 24 * 60;
const TIME = /^(\d{1,2})(?:[:：]([0-5]\d)(?::00)?)?\s?([ap]m)?$/i;
const TIME_FORM = "must be a time of day from '00:00' to '24:00'";
const DAY_NAMES = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];
const DAY_FORM = "must be a day from 0 (Sunday) to 6 (Saturday), or a day's name";

function minutesOf(time: string): number | undefined {
  const [, hours, minutes, half] = TIME.exec(time) ?? [];
  const hour = Number(hours);
  if (half ? hour < 1 || hour > 12 : minutes === undefined) return undefined;
  const total =
    (half ? (hour % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : hour) * 60 + Number(minutes ?? 0);
  return total <= DAY_MINUTES ? total : undefined;
}

const timeOfDay = converted(textOr(TIME_FORM), (time, refuse) => minutesOf(time) ?? refuse(TIME_FORM));

const clockFace = (minutes: number): string =>
  [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');

const day = converted(noted(textOr(DAY_FORM), { type: ['integer', 'string'] }), (written, refuse) => {
  const word = written.toLowerCase();
  const number = DAY_NAMES.findIndex(
    (dayName, index) => word === String(index) || (word.length > 2 && dayName.startsWith(word)),
  );
  return number < 0 ? refuse(DAY_FORM) : number;
});

/** Intl takes BST for Bangladesh and CST for Chicago, whatever the writer meant. */
const AMBIGUOUS_ZONE = /^(?!UTC|GMT|CET|EET|WET|PRC)[a-z]{3}$/i;
let zoneNames: string[] | undefined;
/** Intl is slow to refuse a zone, and a slip tends to be copied to every slot. */
let lastFault: { zone: string; hint: string } | undefined;

export const timeZone = converted(name, (zone, refuse) => {
  if (zone !== lastFault?.zone) {
    if (!AMBIGUOUS_ZONE.test(zone) && isTimeZone(zone)) return zone;
    zoneNames ??= Intl.supportedValuesOf('timeZone');
    lastFault = { zone, hint: didYouMean(zone, zoneNames) };
  }
  return refuse(`must be an IANA time zone, such as Europe/Berlin${lastFault.hint}`);
});

const slotMapping = section(
  {
    kind: optional(oneOf('preset', 'custom'), 'Follows from the other keys when it is left out.'),
    preset: optional(
      oneOf('liang-peak', 'liang-valley', 'glm-peak', 'glm-valley'),
      'A fixed window in UTC+8.',
    ),
    name: optional(name, 'Shown in log lines and status.'),
    start: optional(timeOfDay, 'The first minute of the window, as HH:mm.'),
    end: optional(timeOfDay, 'The first minute after the window, as HH:mm. It may lie past midnight.'),
    days: optional(
      listOf(day),
      'The local days on which the window holds; 0 is Sunday. Every day by default.',
    ),
    tz: optional(timeZone, "This window's time zone, in place of the config's tz."),
    chain: optional(entriesSchema, 'The entries in force during the window.'),
    exclusive: optional(
      flag,
      "False lets the chain's own entries follow. False by default on dsh, true elsewhere.",
    ),
  },
  { isHarmless },
);

/** A slot that may still need the config's time zone. */
export type WrittenSlot = (PresetSlot | (Omit<CustomSlot, 'tz'> & { tz: string | undefined })) & {
  exclusive: boolean | undefined;
};

const slot = converted(slotMapping, (written, refuse): WrittenSlot => {
  const { preset, start, end, days = [], tz, chain = [], exclusive } = written;
  if ((written.kind ?? (preset ? 'preset' : 'custom')) === 'preset') {
    if (preset === undefined) return refuse('is missing', 'preset');
    const extra = days.length > 0 ? 'days' : (['start', 'end', 'tz'] as const).find((key) => key in written);
    if (extra) return refuse("a preset's window is fixed; use a custom slot for one of your own", extra);
    return { kind: 'preset', preset, name: written.name ?? preset, chain, exclusive };
  }
  if (preset !== undefined) return refuse('a custom slot takes no preset', 'preset');
  if (start === undefined || end === undefined)
    return refuse('is missing', start === undefined ? 'start' : 'end');
  const label = written.name ?? `${clockFace(start)}-${clockFace(end)}`;
  return {
    kind: 'custom',
    name: label,
    start: start % DAY_MINUTES,
    end,
    days: [...new Set(days)],
    tz,
    chain,
    exclusive,
  };
});

export const timeSlotSchema = noted(slot, { definition: 'timeSlot' });
