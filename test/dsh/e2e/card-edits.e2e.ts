/** Edits that could damage the settings, each made in the card on the real dsh. */
import { expect, test } from 'vitest';
import { AUTO, addModels, canSave, fill, group, press, problems, save, TAIL, tab, unfold } from './card.ts';
import { ON_AUTO } from './home.ts';
import { openCard, send, serveWeb } from './web.ts';

const CHEAP = { id: 'Cheap', entries: ['mock/B', TAIL] };
const open = serveWeb();

test("a rename carries the default model and a role's backups, and a new session starts", async () => {
  const roles = [{ id: 'own', chain: ['mock/C'] }];
  const { page, home } = await open({ ...ON_AUTO, fallbacks: { chains: [AUTO], roles } });
  const card = await openCard(page);
  await fill(card, 'Chain id', 'Main');
  await problems(card).getByText('makes FallbacksChain/Main the default model').waitFor();
  await save(card);
  expect(await home.readSettings()).toMatchObject({
    'agent-default-model': { provider: 'FallbacksChain', model: 'Main' },
    fallbacks: { roles: [{ id: 'own', chain: ['mock/C'], fallback: 'Main' }] },
  });
  await press(page, 'Close');
  home.mock.script({ A: 'Main answered.' });
  await send(page, 'say hi');
  await page.getByText('Main answered.').waitFor();
});

test("a role's own list can go on to any chain, or to none", async () => {
  const role = { id: 'own', chain: ['mock/C'] };
  const { page, saved } = await open({ fallbacks: { chains: [AUTO, CHEAP], roles: [role] } });
  const card = await openCard(page);
  const select = (await unfold(card, 'Roles')).getByLabel('Then go on to');
  for (const [label, fallback] of [['Cheap', 'Cheap'], ['No other chain', 'none'], ['Auto']]) {
    await select.selectOption({ label });
    await save(card);
    expect((await saved()).roles).toEqual([{ ...role, fallback }]);
  }
});

test('roles stay on their chains through a swap, a cleared id, a change of tab and a removed role', async () => {
  const roles = ['Cheap', 'Auto', 'Cheap'].map((chain, at) => ({ id: `r${at}`, chain }));
  const { page, saved } = await open({ fallbacks: { chains: [AUTO, CHEAP], roles } });
  const card = await openCard(page);
  await fill(card, 'Chain id', '');
  await press(await unfold(card, 'Roles'), 'Remove r0');
  await tab(card, 'Cheap');
  await fill(card, 'Chain id', 'Auto');
  await tab(card, '(no id)');
  await card.getByLabel('Chain id').pressSequentially('Cheap');
  await save(card);
  expect(await saved()).toEqual({
    chains: [
      { ...AUTO, id: 'Cheap' },
      { ...CHEAP, id: 'Auto' },
    ],
    roles: [
      { id: 'r1', chain: 'Cheap' },
      { id: 'r2', chain: 'Auto' },
    ],
  });
});

test('a save keeps comments, digits, anchors and unknown keys, and says first that it ends a link', async () => {
  const text = `fallbacks:
  mine: 007   # not the plugin's
  cooldownMs: &wait 5000
  idleTimeoutMs: *wait
  chains:
    # every day
    - id: Auto
      entries: &usual
        - { provider: mock, model: 4.10 }   # the newest
        - ${TAIL}
    - id: Other  # the same, for now
      entries: *usual
`;
  const { page, savedText } = await open(text);
  const card = await openCard(page);
  await problems(card).getByText('Unknown key').waitFor();
  await fill(card, 'Label', 'Daily');
  await fill(await unfold(card, 'Policy'), 'Cooldown', '1m');
  await problems(card).getByText('YAML anchor &wait').waitFor();
  expect(await problems(card).textContent()).not.toContain('&usual');
  await save(card);
  expect(await savedText()).toBe(
    text
      .replace('&wait 5000', '1m')
      .replace('*wait', '&wait 5000')
      .replace('    - id: Other', '      label: Daily\n$&'),
  );
});

test('a bare fallbacks: line has a card that saves', async () => {
  const { page, saved } = await open('fallbacks:\n');
  const card = await openCard(page);
  await press(card, 'Add chain');
  await addModels(group(card, 'Models'), TAIL);
  await save(card);
  expect(await saved()).toEqual({ chains: [{ id: 'Auto', entries: [TAIL] }] });
});

test("a double click removes one chain, and arrow keys do not cost a role's own list", async () => {
  const roles = [{ id: 'own', chain: ['mock/C'] }];
  const { page, saved } = await open({ fallbacks: { chains: [CHEAP, AUTO], roles } });
  const card = await openCard(page);
  await card.getByRole('button', { name: 'Remove chain' }).dblclick();
  const select = (await unfold(card, 'Roles')).getByLabel('Chain', { exact: true });
  await select.press('ArrowUp');
  expect(await select.inputValue()).toBe('Auto');
  for (const key of ['ArrowUp', 'ArrowDown', 'ArrowDown']) await select.press(key);
  await save(card);
  expect(await saved()).toEqual({ chains: [AUTO], roles });
});

test('nonsense, a repeat and a wildcard on top each turn Save off, with the reason', async () => {
  const { page } = await open({ fallbacks: { chains: [AUTO] } });
  const card = await openCard(page);
  const expectRefusal = async (words: string) => {
    await problems(card).getByText(words).first().waitFor();
    expect(await canSave(card)).toBe(false);
    await press(card, 'Discard');
  };
  const models = group(card, 'Models');
  await addModels(models, 'mock/A');
  await expectRefusal('mock/A is already in this list.');
  await addModels(models, 'mock/* (same model as above)');
  await press(models, 'Move mock/* up');
  await expectRefusal('A wildcard needs an exact model above it.');
  const delegation = await unfold(card, 'Delegation');
  await delegation.getByLabel('Fall back to these models').check();
  await delegation.getByLabel('Model to add').selectOption({ label: 'Type a name…' });
  await fill(delegation, 'Provider and model', 'nonsense');
  await page.keyboard.press('Enter');
  await expectRefusal('Write it as provider/model.');
});

test('chains that are turned off can be turned on', async () => {
  const { page, saved } = await open({ fallbacks: { enabled: false, chains: [AUTO] } });
  const card = await openCard(page);
  await card.getByRole('button', { name: 'Turn on' }).press('Enter');
  await card.locator('.fc-form :focus').waitFor();
  await save(card);
  expect(await saved()).toEqual({ chains: [AUTO] });
});

test("an entry's api_key is named as the reason that the plugin refuses the settings", async () => {
  const entries = [{ provider: 'mock', model: 'A', api_key: 'sk-hidden' }, TAIL];
  const { page } = await open({ fallbacks: { chains: [{ id: 'Auto', entries }] } });
  const card = await openCard(page);
  await card.getByText('The plugin refuses the saved settings').waitFor();
  await group(card, 'Models').getByText('This has an api_key').waitFor();
  expect(await card.textContent()).not.toContain('sk-hidden');
});
