import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, run } from '../support/installed-package.ts';

const examples = readdirSync(join(ROOT, 'examples')).filter((name) => name.endsWith('.ts'));
const runNode = (...args) => run(process.execPath, args, { cwd: ROOT, env: {}, timeout: 60_000 });

test.for(examples)('examples/%s runs with no key', { timeout: 60_000 }, async (name) => {
  const { stdout } = await runNode(join('examples', name));
  expect(stdout).toMatch(name.includes('subagent') ? /Reviewer: .+\nParent: .+/ : /SERVER|RATE_LIMIT/);
});

test('a process exits by itself with a watched file, a benched route and time limits set', async () => {
  const { stdout } = await runNode('test/package/idle-process.ts');
  expect(stdout).toBe('Answer from backup. [ p/primary ]\n');
});
