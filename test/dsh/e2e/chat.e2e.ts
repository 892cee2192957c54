import { httpError } from 'fallchain/testing';
import { expect, test } from 'vitest';
import { ON_AUTO } from './home.ts';
import { photograph, send, serveWeb } from './web.ts';

const open = serveWeb();
const chains = [{ id: 'Auto', entries: ['mock/A', 'mock/B'] }];
const SETTINGS = { ...ON_AUTO, fallbacks: { requireOfficialTail: false, chains } };

test('a switch is a row that opens, and /fallbacks follows the picker', async () => {
  const { page, home } = await open(SETTINGS);
  home.mock.script({ A: httpError(500) });
  await send(page, 'Hello');
  await page.getByText('Answer from B.').waitFor();
  await page.getByText(/^Server error: mock\/B answers/).click();
  await page.locator('pre', { hasText: 'mock/A -> mock/B (SERVER, HTTP 500)' }).waitFor();

  await page.getByRole('button', { name: /^Select model/ }).click();
  await page.getByRole('menuitem', { name: /^Model/ }).click();
  await page.getByText('Starts with mock/A').waitFor();
  await photograph(page, 'chat');
  await page.getByRole('menuitemradio', { name: 'C', exact: true }).click();
  await page.getByRole('button', { name: /^Select model.*C$/ }).waitFor();
  await send(page, '/fallbacks ');
  expect(await page.getByText(/^Last answer/).textContent()).toMatch(
    /^Last answer: mock\/B \(Server error on mock\/A\).*\nChain: none. mock\/C has no fallback/,
  );
});

test('/fallbacks answers in a blank session, which shows no rows', async () => {
  const { page } = await open(SETTINGS);
  await page.getByRole('button', { name: 'New session' }).first().click();
  await page.getByRole('button', { name: /^Select model.*Auto/ }).waitFor();
  await send(page, '/fallbacks ');
  expect(await page.getByText(/^Chain: Auto/).textContent()).toContain('Routes: mock/A -> mock/B');
  await photograph(page, 'blank');
});
