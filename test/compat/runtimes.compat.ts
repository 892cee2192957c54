import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { answer, overloaded, stall, startMockProvider } from 'fallchain/testing';
import { describe, expect, test } from 'vitest';
import { snippetsOf } from '../package/snippets.ts';
import { typeErrors } from '../package/type-errors.ts';
import { projectWith, runIn } from './project.ts';
import { testScenarios } from './scenarios.ts';
import { RUNTIMES, serve } from './servers.ts';

const project = projectWith([
  ...['@mastra/core@1.85.0', '@openai/agents@0.20.0'],
  ...['bun@1.5.0', 'deno@2.9.6', 'workerd@1.20261229.1'],
  ...['ai@7', '@ai-sdk/openai@4', 'openai@7', 'langchain@1', '@langchain/core@1', '@langchain/openai@1'],
]);

/** Writes the manual's snippet as `snippet.ts`, with a shorter wait, and starts a mock for it. */
async function prepareSnippet(mark) {
  const [snippet] = snippetsOf('docs/runtimes.md', mark);
  await writeFile(join(project.dir, 'snippet.ts'), snippet.replace('10_000', '2_000'));
  const mock = await startMockProvider();
  return Object.assign(mock, { env: { OPENAI_BASE_URL: `${mock.url}/v1`, OPENAI_API_KEY: 'unused' } });
}

/** A healthy call comes first, since a Worker ends what a request has left running. */
async function expectHedgeAndFailover(mock, ask) {
  mock.script({ 'gpt-5': [answer(), stall(), overloaded()] });
  expect([await ask(), await ask(), await ask()]).toEqual([
    'Answer from gpt-5.',
    'Answer from gpt-5-mini.',
    'Answer from gpt-5-mini.',
  ]);
  expect([mock.count('gpt-5'), mock.count('gpt-5-mini')]).toEqual([3, 2]);
}

test.for(['mastra', 'agents'])('the manual’s %s snippet hedges, fails over and type-checks', async (name) => {
  await using mock = await prepareSnippet(`ts ${name}`);
  await expectHedgeAndFailover(mock, async () =>
    (await runIn(project, ['snippet.ts'], mock.env)).stdout.trim(),
  );
  expect(await typeErrors(project.dir, ['snippet.ts'])).toBe('');
});

describe.for(RUNTIMES)('%s', (runtime) => {
  test('the manual’s server hedges and fails over', async () => {
    await using mock = await prepareSnippet('ts');
    await using server = await serve(runtime, project, 'snippet.ts', mock.env);
    await expectHedgeAndFailover(mock, () => server.post('Hello'));
  });

  test('a primary that is slower than its backup wins its place back, though its probes outlive their requests', async () => {
    await using mock = await prepareSnippet('ts');
    await using server = await serve(runtime, project, 'snippet.ts', mock.env);
    mock.script({ 'gpt-5': overloaded() });
    for (let call = 0; call < 8; call++) await server.post(`Question ${call}`);
    expect(mock.count('gpt-5')).toBeLessThan(8);
    mock.script({ 'gpt-5': answer({ delayMs: 600 }) });
    await expect
      .poll(() => server.post('Hello'), { interval: 300, timeout: 25_000 })
      .toBe('Answer from gpt-5.');
  });

  describe.for(['ai-sdk', 'langchain', 'openai'])('%s', (host) => {
    testScenarios(async (calls) => {
      const entry = `import { outcomeOf } from './calls.ts';
        import { driver } from './${host}.ts';
        export default { fetch: async (request) => Response.json(await outcomeOf(driver, await request.json())) };`;
      await writeFile(join(project.dir, 'server.ts'), entry);
      await using server = await serve(runtime, project, 'server.ts');
      const outcomes = [];
      for (const call of calls) outcomes.push(JSON.parse(await server.post(JSON.stringify(call))));
      return outcomes;
    });
  });
});
