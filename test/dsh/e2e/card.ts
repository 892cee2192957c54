/** The settings card's controls, as a user finds them. */

export const TAIL = 'deepseek-official/deepseek-v4-flash';
export const AUTO = { id: 'Auto', entries: ['mock/A', TAIL] };

export const press = (within, name: string) => within.getByRole('button', { name, exact: true }).click();
export const fill = (within, label: string, text: string) =>
  within.getByLabel(label, { exact: true }).fill(text);
export const group = (within, name: string) => within.getByRole('group', { name, exact: true });
export const canSave = (card) => card.getByRole('button', { name: 'Save', exact: true }).isEnabled();

export async function unfold(card, title: string) {
  const section = card.locator('.fc-disclosure', {
    has: card.page().locator(`> summary:text-is("${title}")`),
  });
  await section.locator('> summary').click();
  return section;
}

export async function addModels(within, ...names: string[]) {
  for (const label of names) {
    await within.getByLabel('Model to add').selectOption({ label });
    await press(within, 'Add model');
  }
}

export async function save(card) {
  await press(card, 'Save');
  await card.getByText('Saved.').waitFor();
}

export const problems = (card) => card.getByRole('list', { name: 'Problems' });
export const tab = (card, name: string) => card.getByRole('tab', { name }).click();
