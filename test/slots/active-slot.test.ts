import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { parseConfig } from '../../src/config/index.ts';
import { activeSlot } from '../../src/slots/index.ts';

function slotsOf(tz, ...slots) {
  const timeSlots = slots.map((slot) => ({ chain: ['a/b'], ...slot }));
  return parseConfig({ tz, chains: [{ id: 'Auto', entries: ['c/d'], timeSlots }] }).chains[0].timeSlots;
}

const holds = (slots, time) => activeSlot(slots, new Date(time).getTime()) !== undefined;

// 2026-06-01 is a Monday.
test.each([
  ['2026-06-01T08:59:59.999', false, false],
  ['2026-06-01T09:00', true, false],
  ['2026-06-01T12:00', false, false],
  ['2026-06-01T14:00', true, true],
  ['2026-06-05T17:59:59.999', true, true],
  ['2026-06-05T18:00', false, false],
  ['2026-06-06T15:00', false, false],
  ['2026-06-07T15:00', false, false],
])('presets at %s in UTC+8, whatever tz says', (time, liang, glm) => {
  const presets = ['liang-peak', 'liang-valley', 'glm-peak', 'glm-valley'];
  const found = presets.map((preset) => holds(slotsOf('America/New_York', { preset }), `${time}+08:00`));
  expect(found).toEqual([liang, !liang, glm, !glm]);
});

test.each([
  ['2026-06-01T21:59', false],
  ['2026-06-01T22:00', true],
  ['2026-06-01T00:00', true],
  ['2026-06-01T02:00', false],
  ['2026-06-02T01:00', false],
])('a window past midnight tests the present local day at %s', (time, expected) => {
  expect(holds(slotsOf('Asia/Kolkata', { start: '22:00', end: '02:00', days: [1] }), `${time}+05:30`)).toBe(
    expected,
  );
});

test('a window follows daylight saving', () => {
  const slots = slotsOf('Europe/Berlin', { start: '02:00', end: '03:00' });
  const at = (day) => ['00:30', '01:30', '02:30'].map((time) => holds(slots, `${day}T${time}Z`));
  expect(at('2026-03-28')).toEqual([false, true, false]);
  expect(at('2026-03-29')).toEqual([false, false, false]);
  expect(at('2026-10-25')).toEqual([true, true, false]);
});

test('the first slot that holds wins', () => {
  const slots = slotsOf(
    'UTC',
    { name: 'late', start: '23:00', end: '0:00' },
    { name: 'day', start: '0:00', end: '24:00' },
  );
  expect(activeSlot(slots, Date.parse('2026-06-01T23:59Z'))?.name).toBe('late');
  expect(activeSlot(slots, Date.parse('2026-06-01T00:00Z'))?.name).toBe('day');
});

test('a preset agrees with the same windows written out', async () => {
  const days = [1, 2, 3, 4, 5];
  const written = slotsOf(
    'Asia/Shanghai',
    { start: '9:00', end: '12:00', days },
    { start: '14:00', end: '18:00', days },
  );
  const preset = slotsOf('UTC', { preset: 'liang-peak' });
  const property = fc.property(fc.integer({ min: 1e12, max: 3e12 }), (now) => {
    expect(holds(preset, now)).toBe(holds(written, now));
  });
  await fc.assert(property, { seed: 7, numRuns: 1000 });
});

test('Intl is asked once a minute', () => {
  const slots = slotsOf('Pacific/Auckland', { start: '1:00', end: '2:00' });
  const format = vi.spyOn(Intl.DateTimeFormat.prototype, 'formatToParts');
  for (let second = 0; second < 120; second++) activeSlot(slots, 1_800_000_000_000 + second * 1000);
  expect(format).toHaveBeenCalledTimes(2);
  format.mockRestore();
});
