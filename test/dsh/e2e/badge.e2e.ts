import { rateLimit } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { dispatch, ON_AUTO } from './home.ts';
import { photograph, send, serveWeb } from './web.ts';

const open = serveWeb();

test("a child's header names its role and the model that answered, also after a restart", async () => {
  const chains = [
    { id: 'Auto', entries: ['mock/A'] },
    { id: 'Review', entries: ['mock/B', 'mock/C'] },
  ];
  const roles = { list: [{ id: 'reviewer', chain: 'Review' }] };
  const settings = { ...ON_AUTO, fallbacks: { requireOfficialTail: false, chains, roles } };
  const childBadge = async (page) => {
    await page.getByRole('button', { name: '1 subagent' }).click();
    await page.getByRole('treeitem', { name: /Check the diff/ }).click();
    return page.getByRole('banner').getByRole('note').getAttribute('title');
  };

  const { page, home } = await open(settings);
  home.mock.script({
    A: [dispatch('**Execute as**: reviewer\n\nLook at the diff.'), 'Reviewed.'],
    B: rateLimit(),
    C: 'No defects.',
  });
  await send(page, 'Review my change');
  await page.getByText('Reviewed.').waitFor();
  expect(await page.getByRole('banner').getByRole('note').count()).toBe(0);
  expect(await childBadge(page)).toBe('Role: reviewer\nLast answered by mock/C');
  await photograph(page.getByRole('banner'), 'badge');

  const { page: later } = await open(settings);
  await later.getByRole('treeitem', { name: /Review my change/ }).click();
  expect(await childBadge(later)).toBe('Role: reviewer\nLast answered by mock/C');

  await later.setViewportSize({ width: 390, height: 800 });
  const header = later.getByRole('banner');
  const coveredButtons = () =>
    header.getByRole('note').evaluate((badge) => {
      const own = badge.getBoundingClientRect();
      const overlaps = (box) =>
        box.left < own.right && own.left < box.right && box.top < own.bottom && own.top < box.bottom;
      const buttons = [...badge.closest('header').querySelectorAll('button')];
      return buttons
        .filter((button) => overlaps(button.getBoundingClientRect()))
        .map((button) => button.outerHTML);
    });
  await expect.poll(async () => (await header.boundingBox()).width).toBeGreaterThan(300);
  await photograph(later, 'badge-narrow');
  expect(await coveredButtons()).toEqual([]);
  expect((await header.getByRole('note').boundingBox()).width).toBeGreaterThan(50);
});
