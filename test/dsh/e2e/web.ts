/** dsh web in headless Chromium: one server a file, and a fresh page a test. */
import { appendFile, mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, inject, onTestFinished } from 'vitest';
import { launchBrowser } from './browser.ts';
import { createHome } from './home.ts';

/** Saves a picture if SCREENSHOTS names a folder. */
export async function photograph(target, name: string) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  await mkdir(folder, { recursive: true });
  await target.screenshot({ path: join(folder, `dsh-${name}.png`), animations: 'disabled' });
}

export async function send(page, prompt: string) {
  await page.locator('textarea').fill(prompt);
  await page.keyboard.press('Enter');
}

export async function openCard(page, [settings, plugins] = ['Settings', 'Plugins']) {
  await page.getByRole('button', { name: settings, exact: true }).click();
  await page.getByRole('button', { name: plugins, exact: true }).click();
  const card = page.locator('.fc-card');
  await card.locator('.fc-header').click();
  await card.locator('.fc-footer').waitFor();
  return card;
}

async function finishFirstRun(browser, url: string) {
  const page = await browser.newPage({ locale: 'en-US' });
  await page.goto(url);
  for (const name of ['Continue', 'Choose workspace', 'project', 'Open'])
    await page.getByRole('button', { name, exact: true }).click();
  await page.getByRole('button', { name: /^Select model/ }).waitFor();
  await page.close();
}

export function serveWeb() {
  let home;
  let server;
  let browser;
  let onboarding;
  beforeAll(async () => {
    home = await createHome(inject('installed'), 'web');
    await home.writeSettings({});
    server = await home.serve();
    browser = await launchBrowser(inject('installed').chromium);
    await finishFirstRun(browser, server.url);
    onboarding = (await home.readSettings())['ui-onboarding'];
  });
  afterAll(async () => {
    await browser?.close();
    await server?.stop();
    await home?.remove();
  });

  /** Restarts dsh on these settings, so that no test sees another's. Text goes at the end of the file. */
  return async function open(settingsOf: string | object | ((home) => object), pageOptions = {}) {
    const write = (sections: object) => home.writeSettings({ 'ui-onboarding': onboarding, ...sections });
    await server.stop();
    home.mock.clear();
    const settings = typeof settingsOf === 'function' ? settingsOf(home) : settingsOf;
    await write(typeof settings === 'string' ? {} : settings);
    const preamble = await readFile(home.settingsFile, 'utf8');
    if (typeof settings === 'string') await appendFile(home.settingsFile, settings);
    server = await home.serve();
    const page = await browser.newPage({
      locale: 'en-US',
      viewport: { width: 1100, height: 900 },
      ...pageOptions,
    });
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'request',
      (request) => /^http(?!:\/\/127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
      expect(await home.refusedHosts()).toBe('');
    });
    await page.goto(server.url);
    return {
      page,
      home,
      write,
      saved: async () => (await home.readSettings()).fallbacks,
      savedText: async () => (await readFile(home.settingsFile, 'utf8')).replace(preamble, ''),
    };
  };
}
