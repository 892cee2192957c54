import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { typeErrors } from '../package/type-errors.ts';
import { projectWith, runIn } from './project.ts';
import { testScenarios } from './scenarios.ts';

/** The lowest and the newest version of each major that a peer range admits, as npm reads them. */
const endsOf = (peer) =>
  manifest.peerDependencies[peer].split(' || ').flatMap((range) => [range.slice(1), range]);

const [lowestLangchain, newestLangchain] = endsOf('langchain');
const [lowestCore, newestCore] = endsOf('@langchain/core');

const INSTALLS = [
  ...endsOf('ai').map((version) => [
    'ai-sdk',
    `ai@${version}`,
    // The provider package that came out with that version of the SDK.
    `@ai-sdk/openai@${version.replace(/\d+/, (major) => major - 3)}`,
  ]),
  ...endsOf('openai').map((version) => ['openai', `openai@${version}`]),
  [
    'langchain',
    `@langchain/core@${lowestCore}`,
    `langchain@${lowestLangchain}`,
    // As in a lock file of that time: the newest of these need a newer core.
    '@langchain/openai@1.1.3',
    '@langchain/langgraph@1.0.2',
    '@langchain/langgraph-checkpoint@1.0.0',
  ],
  ['langchain', `@langchain/core@${newestCore}`, `langchain@${newestLangchain}`, '@langchain/openai@^1'],
];

for (const [host, ...packages] of INSTALLS) {
  describe(packages[0], () => {
    const project = projectWith(packages);
    testScenarios(async (calls) => {
      const { stdout } = await runIn(project, ['main.ts', host, JSON.stringify(calls)]);
      return JSON.parse(stdout);
    });

    test('the program type-checks', async () => {
      expect(await typeErrors(project.dir, [`${host}.ts`])).toBe('');
    });
  });
}
