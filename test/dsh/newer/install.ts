/** The real packages of a newer dsh, at the versions that its folder pins, with the packed plugin beside them. */
import { cp, mkdir, readFile, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, inject, onTestFinished, vi } from 'vitest';
import { linkPackages, ROOT, run, tempDir } from '../../support/installed-package.ts';

export function installDsh(version: string) {
  let dir;
  beforeAll(async () => {
    const { tarball, pnpmFolders } = inject('installed');
    dir = await tempDir();
    await cp(join(import.meta.dirname, version), dir, { recursive: true });
    // Some peers of these packages were never published, and the parts that run here do without them.
    const flags = ['--frozen-lockfile', '--ignore-scripts', '--config.auto-install-peers=false'];
    await run('pnpm', ['install', ...flags], { cwd: dir, env: { ...process.env, ...pnpmFolders } });
    const plugin = join(dir, 'node_modules/fallchain');
    await mkdir(plugin);
    await run('tar', ['-xzf', tarball, '--strip-components=1', '-C', plugin]);
    const { dependencies } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
    await linkPackages(plugin, Object.keys(dependencies));
  });
  afterAll(() => dir && rm(dir, { recursive: true, force: true }));

  const load = (name: string) => import(pathToFileURL(createRequire(join(dir, 'x.js')).resolve(name)).href);

  /** Mounts the model service, sessions, each `[package, config]`, and the plugin with `row`. */
  return async function boot(row: object, packages: (home: string) => unknown[][] = () => []) {
    vi.spyOn(console, 'error').mockImplementation(() => {});
    const ctx = new (await load('@deepseek-ai/cordis')).Context();
    onTestFinished(() => ctx.fiber.dispose());
    for (const [name, config] of [['llm'], ['session'], ...packages(dir)])
      await ctx.plugin((await load(`@deepseek-ai/dsh-${name}`)).default, config);
    await ctx.plugin(await load('fallchain/dsh'), row);
    await new Promise(setImmediate);
    const llm = await load('@deepseek-ai/dsh-llm');
    const calls = [];

    /** The provider `mock`. A model has its catalog's `facts`, and fails with `failure` or answers `text`. */
    function provide(models: Record<string, { facts?: object; failure?: object; text?: string }>) {
      const adapter = Object.assign(new llm.LlmAdapter(), {
        resolveModel: async (provider, id) => ({ provider, id, name: id, ...models[id].facts }),
        async *stream(options) {
          calls.push(options);
          const { failure, text = `Answer from ${options.model}.` } = models[options.model];
          if (text && !failure) yield { type: 'text-delta', index: 0, text };
          yield { type: 'finish', reason: failure ? { kind: 'error', failure } : { kind: 'stop' } };
        },
      });
      ctx.llm.registerAdapter(['mock'], adapter);
    }

    const user = (text, source = { kind: 'user' }) =>
      llm.createUserMessage({ content: [{ type: 'text', text }], source });
    const call = (options = {}) =>
      Array.fromAsync(
        ctx.llm.stream({ provider: 'FallbacksChain', model: 'Auto', messages: [user('Hello')], ...options }),
      );
    return {
      ctx,
      llm,
      load,
      provide,
      user,
      call,
      calls,
      tried: () => calls.map(({ model }) => model).join(' '),
    };
  };
}
