import { cp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import {
  installPackage,
  linkPackages,
  packTarball,
  ROOT,
  run,
  tempDir,
} from '../support/installed-package.ts';

const HOSTS_OF_ENTRY = {
  fallchain: [],
  'fallchain/host': [],
  'fallchain/node': [],
  'fallchain/testing': [],
  'fallchain/redis': [],
  'fallchain/otel': ['@opentelemetry/api'],
  'fallchain/ai-sdk': ['ai'],
  'fallchain/langchain': ['@langchain/core'],
  'fallchain/openai': ['openai'],
  'fallchain/dsh': ['@deepseek-ai'],
};

const tool = (name, ...args) => run(join(ROOT, 'node_modules/.bin', name), args);
let tarball;
let project;
beforeAll(async () => {
  tarball = await packTarball();
  project = await installPackage([], tarball);
}, 120_000);

test('publint finds nothing', async () => {
  expect((await tool('publint', 'run', tarball, '--strict')).stdout).toContain('All good');
});

test('types resolve', { timeout: 120_000 }, async () => {
  const { stdout } = await tool('attw', tarball, '--profile', 'esm-only', '--no-definitely-typed');
  expect(stdout).toContain('fallchain/ai-sdk');
});

test.for(Object.entries(HOSTS_OF_ENTRY))(
  '%s loads with only %j, as ESM and by require',
  async ([entry, hosts]) => {
    const alone = await tempDir();
    await cp(project, alone, { recursive: true });
    await linkPackages(alone, hosts);
    const script = `import('${entry}').then((loaded) => console.log(Object.keys(loaded).length, required === loaded));`;
    const args = ['--input-type=commonjs', '-e', `const required = require('${entry}'); ${script}`];
    const { stdout } = await run(process.execPath, args, { cwd: alone, env: {} });
    await rm(alone, { recursive: true });
    expect(stdout).toMatch(/^[1-9]\d* true\n$/);
  },
);

test('a large edit of a watched file is parsed in a thread, from the file that the package ships', async () => {
  const program = `
    import { writeFile } from 'node:fs/promises';
    import { setTimeout } from 'node:timers/promises';
    import { loadFallbacks } from 'fallchain/node';
    const chainsOf = (length) => Array.from({ length }, (_, index) => ({ id: 'c' + index, entries: ['p/a', 'p/b'] }));
    await writeFile('fallbacks.json', JSON.stringify({ chains: chainsOf(1) }));
    const fallbacks = await loadFallbacks('fallbacks.json', { watch: true, logger: {} });
    process.on('worker', (worker) => worker.on('message', ({ chains }) => console.log(chains.length)));
    await writeFile('fallbacks.json', JSON.stringify({ chains: chainsOf(500) }));
    while (fallbacks.config.chains.length === 1) await setTimeout(10);`;
  await writeFile(join(project, 'reload.js'), program);
  const { stdout } = await run(process.execPath, ['reload.js'], { cwd: project, env: {}, timeout: 25_000 });
  expect(stdout).toBe('500\n');
});

test('the core bundles for an edge runtime, and walks with no Node global', async () => {
  const contents = `
    import { createFallbacks } from 'fallchain';
    import { Binder, namedChain, walkCall } from 'fallchain/host';
    const fallbacks = createFallbacks({ chains: [{ id: 'Auto', entries: ['p/down', 'p/up'] }], logger: {} });
    const binder = new Binder((target) => ({ target, facts: {} }), { p: (model) => model });
    globalThis.served = walkCall(namedChain(fallbacks, binder, binder.follow(fallbacks), 'Auto'), {
      call: async ({ route }) => (route.target === 'up' ? 'up' : Promise.reject({ status: 503 })),
      observe: (_, { signs }) => (signs.output = true),
    });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: project },
    bundle: true,
    write: false,
    platform: 'browser',
    conditions: ['workerd'],
  });
  const edge = {
    performance,
    URL,
    TextEncoder,
    TextDecoder,
    AbortController,
    Headers,
    setTimeout,
    clearTimeout,
  };
  runInNewContext(outputFiles[0].text, edge, { contextCodeGeneration: { strings: false } });
  expect((await edge.served).attempts).toMatchObject([{ code: 'SERVER' }, { route: 'p/up' }]);
});
