import { beforeAll, expect, test } from 'vitest';
import { installPackage, ROOT, run } from '../support/installed-package.ts';
import { runSnippet } from './run-snippet.ts';
import { PAGES, snippetsIn, snippetsOf } from './snippets.ts';
import { snippetErrors } from './type-errors.ts';

const RELEASES = { '0.1.0': 'b13d2f8' };
const LINKED = ['ai', '@ai-sdk', 'langchain', '@langchain', 'openai', '@deepseek-ai', '@opentelemetry'];
let project;
beforeAll(async () => {
  project = await installPackage([...LINKED, '@anthropic-ai', 'redis', 'ioredis', '@types']);
}, 120_000);

test.for([
  ['README.md', 0, 'claude-sonnet-5', 'gpt-5-mini'],
  ['README.md', 1, 'claude-sonnet-5', 'gpt-5-mini'],
  ['README.md', 2, 'gpt-5', 'qwen3'],
  ['docs/ai-sdk.md', 0, 'claude-sonnet-5', 'gpt-5-mini'],
  ['docs/adding-a-host.md', 0, 'qwen3', 'llama4'],
])('%s, snippet %i, fails over from the installed package', async ([page, index, primary, backup]) => {
  const { stdout, stderr, called } = await runSnippet(project, snippetsOf(page)[index], primary);
  expect(called).toEqual([primary, backup]);
  expect(stdout).toContain(`Answer from ${backup}.`);
  expect(stderr).toMatch(new RegExp(`^\\[fallchain\\] .*${primary} -> .*${backup} \\(SERVER`, 'm'));
});

test('every snippet type-checks against the installed package', { timeout: 120_000 }, async () => {
  const pages = PAGES.map((page) => [page, snippetsOf(page)]);
  expect(await snippetErrors(project, pages)).toBe('');
});

const git = async (...args) => (await run('git', args, { cwd: ROOT })).stdout;

test.for(Object.entries(RELEASES))(
  'every snippet of the manual of %s still type-checks',
  { timeout: 120_000 },
  async ([, commit], { skip }) => {
    await git('cat-file', '-e', commit).catch(() =>
      skip(`this copy lacks commit ${commit}, as a shallow clone does`),
    );
    const paths = (await git('ls-tree', '--name-only', commit, 'README.md', 'docs/')).match(/.+\.md$/gm);
    const pages = await Promise.all(
      paths.map(async (path) => [path, snippetsIn(await git('show', `${commit}:${path}`))]),
    );
    expect(pages.flatMap(([, snippets]) => snippets).length).toBeGreaterThan(20);
    expect(await snippetErrors(project, pages)).toBe('');
  },
);
