import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { answer, rateLimit } from 'fallchain/testing';
import { afterEach, beforeAll, expect, inject, test } from 'vitest';
import { stringify } from 'yaml';
import { callTool, createHome, dispatch, ON_AUTO } from './home.ts';

const TAIL = 'deepseek-official/deepseek-v4-flash';
let home;

beforeAll(async () => {
  home = await createHome(inject('installed'), 'headless');
  return home.remove;
});

afterEach(async () => {
  home.mock.clear();
  expect(await home.refusedHosts()).toBe('');
});

const asked = () => home.mock.requests().map(({ model }) => model);

test('adding the package mounts the row that the settings are named after', async () => {
  const { stdout } = await home.run('--dump-config');
  expect(stdout).toMatch(/id: fallbacks\s+name: fallchain\/dsh/);
});

test('a rate-limited model gives way to the official one, and the switch shows on stderr', async () => {
  await home.writeSettings({
    ...ON_AUTO,
    fallbacks: { chains: [{ id: 'Auto', entries: ['mock/A', TAIL] }] },
  });
  home.mock.script({ A: rateLimit(), 'deepseek-v4-flash': 'The backup answered.' });
  const { stdout, stderr } = await home.run('say hi');
  expect(stdout.trim()).toBe('The backup answered.');
  expect(stderr).toContain(`mock/A -> ${TAIL} (RATE_LIMIT`);
  expect(asked()).toEqual(['A', 'deepseek-v4-flash']);
});

test("a subagent with a role gets its persona, one notice and the role's chain", async () => {
  const chains = [
    { id: 'Auto', entries: ['mock/A', TAIL] },
    { id: 'Review', entries: ['mock/B', 'mock/C', TAIL] },
  ];
  const roles = { list: [{ id: 'reviewer', persona: 'Doubt every {{line}}.', chain: 'Review' }] };
  await home.writeSettings({ ...ON_AUTO, fallbacks: { chains, roles } });
  home.mock.script({
    A: [dispatch('**Execute as**: reviewer\n\nLook at the diff.'), answer({ text: 'Reviewed.' })],
    B: rateLimit(),
    C: 'No defects.',
  });
  const { stdout } = await home.run('review this');
  expect(stdout.trim()).toBe('Reviewed.');
  expect(asked()).toEqual(['A', 'B', 'C', 'A']);
  const [, , child, parent] = home.mock.requests();
  expect(child.body.messages[0].content).toContain('Doubt every {{line}}.');
  expect(child.rawBody.match(/\[role: reviewer\]/g)).toHaveLength(1);
  expect(parent.rawBody).toContain('No defects.');
  expect(parent.rawBody).not.toContain('Doubt every');
});

const TASK = { description: 'Check the diff', prompt: '**Execute as**: reviewer\n\nLook at the diff.' };

test.each([
  ['a fork', [callTool('subagent_fork', TASK)]],
  [
    'a one-shot background job',
    [
      callTool('subagent_fork', { ...TASK, run_in_background: true }),
      callTool('job_output', { job_id: 'subagent-1', wait: true }),
    ],
  ],
  [
    "a workflow's agent",
    [
      callTool('workflow', {
        meta: { name: 'review', description: TASK.description },
        script: `return await agent(${JSON.stringify(TASK.prompt)});`,
      }),
    ],
  ],
])('%s gets its role, the pin and the declared fallbacks', async (_title, calls) => {
  await home.writeSettings({
    ...ON_AUTO,
    fallbacks: {
      chains: [{ id: 'Auto', entries: ['mock/A', TAIL] }],
      roles: { list: [{ id: 'reviewer', persona: 'Doubt every line.' }] },
      delegation: { model: 'B', fallback_providers: ['mock/C'] },
    },
  });
  home.mock.script({ A: [...calls, 'Reviewed.'], B: rateLimit(), C: 'No defects.' });
  const { stdout } = await home.run('review this');
  expect(stdout.trim()).toBe('Reviewed.');
  expect(asked().filter((model) => model !== 'A')).toEqual(['B', 'C']);
  const [child] = home.mock.requests('C');
  expect(child.body.messages[0].content).toContain('Doubt every line.');
  expect(child.rawBody.match(/\[role: reviewer\]/g)).toHaveLength(1);
  expect(home.mock.requests('A').at(-1).rawBody).toContain('No defects.');
});

const workflowOn = (options: object) =>
  callTool('workflow', {
    meta: { name: 'review', description: TASK.description },
    script: `return await agent('Look at the diff.', ${JSON.stringify(options)});`,
  });

test.each([
  [
    "gives way to delegation's pin",
    { model: 'B' },
    { A: [workflowOn({ provider: 'mock', model: 'C' }), 'Done.'] },
    'A B A',
  ],
  [
    "gives way to an ancestor's pin, however it is spelled",
    { model: 'B' },
    { A: [dispatch('Go.'), 'Done.'], B: [workflowOn({ model: 'pin:mock/C' }), 'Done.'] },
    'A B B B A',
  ],
  ['is followed where nothing is pinned', undefined, { A: [workflowOn({ model: 'C' }), 'Done.'] }, 'A C A'],
])("the model that a workflow's script names %s", async (_title, delegation, scripts, models) => {
  const chains = [{ id: 'Auto', entries: ['mock/A', TAIL] }];
  await home.writeSettings({ ...ON_AUTO, fallbacks: { chains, delegation } });
  home.mock.script({ B: 'Looked.', C: 'Looked.', ...scripts });
  const { stderr } = await home.run('review this');
  expect(asked().join(' ')).toBe(models);
  expect(stderr.includes('stays on its pin')).toBe(delegation !== undefined);
});

test("the subagent tool's own pin outranks delegation's, and holds for its child's workflow", async () => {
  const config = { provider: 'spawn', agentOptions: { model: 'C' } };
  const patch = join(home.dir, 'pinned-tool.yml');
  await writeFile(patch, stringify([{ id: 'tool-subagent', config }]));
  const chains = [{ id: 'Auto', entries: ['mock/A', TAIL] }];
  await home.writeSettings({ ...ON_AUTO, fallbacks: { chains, delegation: { model: 'B' } } });
  home.mock.script({ A: [dispatch('Go.'), 'Done.'], C: [workflowOn({ model: 'A' }), 'Done.'] });
  await home.run('--patch', patch, 'review this');
  expect(asked().join(' ')).toBe('A C C C A');
});

test('a mistake in the settings is named at boot, and a plain model still answers', async () => {
  const onPlainModel = { 'agent-default-model': { provider: 'mock', model: 'A' } };
  await home.writeSettings({ ...onPlainModel, fallbacks: { cooldownMs: 'soon' } });
  const { stdout, stderr } = await home.run('say hi');
  expect(stderr).toContain('cooldownMs: must be');
  expect(stdout.trim()).toBe('Answer from A.');
});

test('removing the package takes its row away', async () => {
  await home.plugin('remove', 'fallchain');
  const { stdout } = await home.run('--dump-config');
  expect(stdout).toContain('dsh-llm');
  expect(stdout).not.toContain('name: fallchain');
});
