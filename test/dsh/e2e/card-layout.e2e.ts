import { expect, test } from 'vitest';
import { fill, problems, TAIL } from './card.ts';
import { openCard, photograph, serveWeb } from './web.ts';

const open = serveWeb();

const pool = ['mock/B', { provider: 'mock', model: 'C', weight: 2 }];
const timeSlots = [{ start: '22:00', end: '06:00', chain: ['mock/B', 'gone/model'] }];
const fallbacks = {
  chains: [
    { id: 'Auto', label: 'Everyday', entries: ['mock/A', { pool }, TAIL], timeSlots },
    { id: 'Cheap', entries: [TAIL] },
  ],
  roles: [{ id: 'tester', chain: ['mock/C'] }],
  delegation: { fallback_providers: ['mock/B'] },
  retries: 1,
};

/** The card with every part unfolded, and an error. */
async function openBusyCard(width: number, height: number, colorScheme = 'light') {
  const { page } = await open({ fallbacks }, { colorScheme });
  // On a narrow page, dsh's Settings button has no name to find it by.
  const card = await openCard(page);
  await page.setViewportSize({ width, height });
  for (const summary of await card.locator('.fc-disclosure > summary').all()) await summary.click();
  await fill(card, 'From', '25:00');
  await problems(card).getByText('Chain Auto › Custom window › From').waitFor();
  return { page, card };
}

/** The lowest WCAG contrast among these texts. */
const leastContrast = (texts) =>
  texts.evaluateAll((elements) => {
    const pen = new OffscreenCanvas(1, 1).getContext('2d');
    const luminance = (colours) => {
      for (const colour of colours) Object.assign(pen, { fillStyle: colour }).fillRect(0, 0, 1, 1);
      const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data]
        .map((byte) => byte / 255)
        .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const layers = (at) => (at ? [...layers(at.parentElement), getComputedStyle(at).backgroundColor] : []);
    const contrasts = elements.map((element) => {
      const ratio =
        luminance(layers(element)) / luminance([...layers(element), getComputedStyle(element).color]);
      return Math.max(ratio, 1 / ratio);
    });
    return Math.min(...contrasts);
  });

test.each(['light', 'dark'])('at 390 px in %s, every control fits and can be read', async (colorScheme) => {
  const { page, card } = await openBusyCard(390, 800, colorScheme);
  await photograph(page, `narrow-${colorScheme}`);
  const misfits = await card.evaluate((element) => {
    const frame = element.getBoundingClientRect();
    return [...element.querySelectorAll('button, .fc-input, .fc-item-name')].flatMap((control) => {
      const { left, right, width } = control.getBoundingClientRect();
      const isCramped = control.tagName !== 'BUTTON' && width < 100;
      return width > 0 && (left < frame.left || right > frame.right || isCramped) ? control.outerHTML : [];
    });
  });
  expect(misfits).toEqual([]);
  expect((await card.boundingBox()).width).toBeGreaterThan(330);
  expect(await leastContrast(card.locator('.fc-error, .fc-warning, .fc-hint'))).toBeGreaterThanOrEqual(4.5);
});

test('Tab reaches Save, and the Save bar hides no control on the way', async () => {
  const { page, card } = await openBusyCard(1100, 600);
  await card.locator('.fc-header').focus();
  const hidden = [];
  let stops = 0;
  for (let name = ''; name !== 'Save' && stops < 300; stops++) {
    await page.keyboard.press('Tab');
    const stop = await page.evaluate(() => {
      const control = document.activeElement;
      const { left, width, bottom } = control.getBoundingClientRect();
      const above = document.elementFromPoint(left + width / 2, bottom - 2);
      return {
        name: control.textContent,
        isHidden: !control.closest('.fc-footer') && !!above?.closest('.fc-footer'),
      };
    });
    name = stop.name;
    if (stop.isHidden) hidden.push(name);
  }
  expect(hidden).toEqual([]);
  expect(stops).toBeGreaterThan(50);
  expect(stops).toBeLessThan(300);
});
