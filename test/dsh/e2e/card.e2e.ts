import { appendFile, readFile } from 'node:fs/promises';
import { rateLimit } from 'fallchain/testing';
import { expect, test, vi } from 'vitest';
import { AUTO, addModels, canSave, fill, group, press, save, TAIL, unfold } from './card.ts';
import { openCard, photograph, send, serveWeb } from './web.ts';

const open = serveWeb();

test('a chain made in the card appears in the picker, and fails over', async () => {
  const { page, home, saved } = await open({});
  const card = await openCard(page);
  await photograph(page.getByRole('dialog'), 'empty');
  await press(card, 'Add chain');
  await fill(card, 'Label', 'Everyday');
  const models = group(card, 'Models');
  await addModels(models, 'mock/B');
  await models.getByText('End the chain with an exact DeepSeek model').waitFor();
  expect(await canSave(card)).toBe(false);

  await addModels(models, TAIL, 'mock/C', 'mock/A');
  await press(models, 'Remove mock/C');
  await press(models, 'Move mock/A up');
  await save(card);
  expect(await saved()).toEqual({
    chains: [{ id: 'Auto', label: 'Everyday', entries: ['mock/A', 'mock/B', TAIL] }],
  });

  await press(page, 'Close');
  await page.getByRole('button', { name: /^Select model/ }).click();
  await page.getByRole('menuitem', { name: /^Model/ }).click();
  const row = group(page, 'FallbacksChain').getByRole('menuitemradio', { name: /Auto.*Everyday/ });
  await row.waitFor();
  await photograph(page, 'picker');
  await row.click();
  await page.getByRole('button', { name: /^Select model, current Auto/ }).waitFor();
  home.mock.script({ A: rateLimit(), B: 'The backup answered.' });
  await send(page, 'say hi');
  await page.getByText('The backup answered.').waitFor();
  await page.getByText('mock/A -> mock/B').first().waitFor();
  expect(home.mock.requests().map(({ model }) => model)).toEqual(['A', 'B']);
});

test('slots, roles, delegation and policy are saved as the schema spells them', async () => {
  const { page, saved } = await open({ fallbacks: { chains: [AUTO] } });
  const card = await openCard(page);
  const slots = group(card, 'Time slots');
  const kinds = slots.getByLabel('Time slot to add');
  expect(await kinds.locator('option').allTextContents()).not.toContain('GLM peak');
  await kinds.selectOption('custom');
  await press(slots, 'Add slot');
  await fill(slots, 'Until', '02:30');
  await slots.getByLabel('Fri').check();
  await addModels(slots, 'mock/C');
  await slots.getByLabel('Only these').check();
  await fill(await unfold(card, 'Policy of this chain'), 'Race the next model after', '20s');

  const roles = await unfold(card, 'Roles');
  await press(roles, 'Add role');
  await fill(roles, 'Role id', 'tester');
  await fill(roles, 'Persona', 'Writes tests.');
  await roles.getByLabel('Chain', { exact: true }).selectOption({ label: 'Auto' });
  await fill(card, 'Chain id', 'Main');

  const delegation = await unfold(card, 'Delegation');
  await fill(delegation, 'Model', 'B');
  await delegation.getByLabel('Fall back to these models').check();
  await addModels(delegation, 'mock/C');

  const policy = await unfold(card, 'Policy');
  await fill(policy, 'Cooldown', '1m');
  await fill(policy, 'Race the next model after', 'off');
  await fill(policy, 'Limit for a whole call', '90000');
  await policy.getByLabel('Official model last', { exact: true }).selectOption('false');
  await save(card);

  const slot = {
    kind: 'custom',
    start: '22:00',
    end: '02:30',
    days: [5],
    chain: ['mock/C'],
    exclusive: true,
  };
  expect(await saved()).toEqual({
    chains: [{ ...AUTO, id: 'Main', timeSlots: [slot], hedgeAfterMs: '20s' }],
    roles: { list: [{ id: 'tester', persona: 'Writes tests.', chain: 'Main' }] },
    delegation: { model: 'B', fallback_providers: ['mock/C'] },
    cooldownMs: '1m',
    hedgeAfterMs: 'off',
    deadlineMs: 90000,
    requireOfficialTail: false,
  });
});

test('a pool, a weight and an effort are saved as the schema spells them', async () => {
  const { page, saved } = await open({ fallbacks: { chains: [AUTO] } });
  const card = await openCard(page);
  const models = group(card, 'Models');
  await models.getByLabel('Model to add').selectOption({ label: 'A pool of models…' });
  await press(models, 'Add pool');
  expect(await canSave(card)).toBe(false);
  const pool = group(card, 'Pool');
  await addModels(pool, 'mock/B', 'mock/C');
  await press(pool, 'Settings of mock/C');
  await pool.getByLabel('Weight').pressSequentially('1.5');
  await press(models, 'Settings of mock/A');
  await models.getByLabel('Reasoning effort').first().selectOption('high');
  await save(card);
  const members = ['mock/B', { provider: 'mock', model: 'C', weight: 1.5 }];
  expect((await saved()).chains[0].entries).toEqual(['mock/A@high', { pool: members }, TAIL]);
});

test('each setting shows its default, and has a way back to it', async () => {
  const { page, saved } = await open({ fallbacks: { chains: [AUTO], retries: 2, recovery: 'timer' } });
  const card = await openCard(page);
  const policy = await unfold(card, 'Policy');
  expect(await policy.getByLabel('Race the next model after').getAttribute('placeholder')).toBe(
    'Default (auto)',
  );
  expect(await policy.getByLabel('SERVER').isChecked()).toBe(true);
  await policy.getByLabel('CONTENT_FILTER').check();
  await save(card);
  expect((await saved()).triggerCodes).toEqual(expect.arrayContaining(['SERVER', 'CONTENT_FILTER']));
  await policy.getByLabel('CONTENT_FILTER').uncheck();
  await press(policy, 'Use default: Retries on the same model');
  await press(policy, 'Use default: Recovery');
  expect(await policy.locator(':focus option:checked').textContent()).toBe('Default (Adaptive)');
  await save(card);
  expect(await saved()).toEqual({ chains: [AUTO] });
});

test('the GLM presets are offered once zai-coding-cn is configured', async () => {
  const { page } = await open((home) => ({
    'llm-pi-ai': { providers: { 'zai-coding-cn': home.provider('glm') } },
    fallbacks: { chains: [{ id: 'Auto', entries: [TAIL] }] },
  }));
  const kinds = (await openCard(page)).getByLabel('Time slot to add').locator('option');
  await expect
    .poll(() => kinds.allTextContents())
    .toEqual(expect.arrayContaining(['GLM peak', 'GLM off-peak']));
});

test('a save keeps the keys, secrets and comments that the card does not edit', async () => {
  const tuned = { provider: 'mock', model: 'A', contextWindow: 64000, options: { temperature: 0 } };
  const fallbacks = {
    chains: [{ id: 'Auto', entries: [tuned, TAIL] }],
    providers: { local: { baseUrl: 'http://127.0.0.1:1/v1', api_key: 'sk-stays-in-the-file' } },
    roles: { list: [{ id: 'tester', permissions: { write: false } }] },
    delegation: { max_iterations: 9 },
  };
  const { page, home, saved } = await open({ fallbacks });
  await appendFile(home.settingsFile, '# a note of mine\nother-plugin: { on: true }\n');
  const card = await openCard(page);
  await addModels(group(card, 'Models'), 'mock/B');
  await fill(await unfold(card, 'Roles'), 'Persona', 'Writes tests.');
  await fill(await unfold(card, 'Delegation'), 'Model', 'B');
  await save(card);
  expect(await saved()).toEqual({
    chains: [{ id: 'Auto', entries: [tuned, 'mock/B', TAIL] }],
    providers: fallbacks.providers,
    roles: { list: [{ id: 'tester', permissions: { write: false }, persona: 'Writes tests.' }] },
    delegation: { max_iterations: 9, model: 'B' },
  });
  expect(await readFile(home.settingsFile, 'utf8')).toContain('# a note of mine\nother-plugin:');
});

test('a file edit reaches the open card, and one that clashes with the draft is put to the user', async () => {
  const { page, write, saved } = await open({ fallbacks: { chains: [AUTO] } });
  const card = await openCard(page);
  await fill(card, 'Label', 'Mine');
  await write({ fallbacks: { chains: [{ ...AUTO, label: 'Theirs' }], retries: 2 } });
  await card.getByText('also changed in the settings file: chains').waitFor();
  expect(await canSave(card)).toBe(false);
  await press(card, 'Keep mine');
  await save(card);
  expect(await saved()).toEqual({ chains: [{ ...AUTO, label: 'Mine' }], retries: 2 });
});

test('settings that were invalid at boot show their errors in place, and can be mended', async () => {
  const timeSlots = [{ start: '25:00', end: '06:00', chain: ['mock/B'] }];
  const { page, saved } = await open({ fallbacks: { chains: [{ ...AUTO, timeSlots }] } });
  const card = await openCard(page);
  await fill(card, 'Label', 'Everyday');
  await group(card, 'Time slots').getByText('Enter a time from 00:00 to 24:00.').waitFor();
  await fill(card, 'From', '');
  expect(await card.getByLabel('From').getAttribute('aria-invalid')).toBe('true');
  expect(await canSave(card)).toBe(false);
  await card.getByLabel('From').evaluate((input) => input.scrollIntoView({ block: 'center' }));
  await photograph(page.getByRole('dialog'), 'errors');
  await fill(card, 'From', '23:00');
  await save(card);
  expect(await saved()).toEqual({
    chains: [{ ...AUTO, label: 'Everyday', timeSlots: [{ ...timeSlots[0], start: '23:00' }] }],
  });
});

test.each([
  ['light', 'en-US', ['Settings', 'Plugins'], 'Model fallbacks'],
  ['dark', 'zh-CN', ['设置', '插件'], '模型回退'],
])("in %s and %s, the card has dsh's own colours and language", async (colorScheme, locale, path, title) => {
  const timeSlots = [{ preset: 'liang-peak', chain: ['zai-coding-cn/glm-5'] }];
  const entries = ['moonshot/kimi-k2', 'zai-coding-cn/glm-5', TAIL];
  const { page } = await open(
    (home) => ({
      'llm-pi-ai': {
        providers: { moonshot: home.provider('kimi-k2'), 'zai-coding-cn': home.provider('glm-5') },
      },
      fallbacks: {
        chains: [
          { id: 'Auto', label: 'Everyday', entries, timeSlots },
          { id: 'Cheap', entries: [TAIL] },
        ],
      },
    }),
    { colorScheme, locale },
  );
  const card = await openCard(page, path);
  expect(await card.locator('.fc-heading b').textContent()).toBe(title);
  await card.evaluate((element) => element.scrollIntoView());
  await photograph(page.getByRole('dialog'), `card-${colorScheme}`);

  await card.locator('.fc-header').click();
  await page.mouse.move(0, 0);
  const looksOf = (item) =>
    item.evaluate((element) => {
      const { backgroundColor, borderColor, borderRadius } = getComputedStyle(element);
      return { backgroundColor, borderColor, borderRadius };
    });
  const native = page.getByRole('tabpanel').getByRole('listitem').first();
  // The pointer has passed over both, and their colours take a moment to fade back.
  await vi.waitFor(async () => expect(await looksOf(card)).toEqual(await looksOf(native)), 20_000);
});
