// Builds dist. Node spends more on finding and opening many small modules than on running them, so the JavaScript
// is bundled into a few files, which the entries share so that each class and cache exists once.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

const root = fileURLToPath(new URL('..', import.meta.url));

const publicEntries = Object.values(manifest.exports)
  .filter((target) => typeof target === 'object')
  .map((target) => ({
    in: target.types.replace(/^\.\/dist\/(.*)\.d\.ts$/, '$1.ts'),
    out: basename(target.default, '.js'),
  }));

await rm(new URL('../dist', import.meta.url), { recursive: true, force: true });

const declarations = once(
  spawn('tsc --emitDeclarationOnly', { cwd: root, stdio: 'inherit', shell: true }),
  'exit',
);

await build({
  absWorkingDir: root,
  entryPoints: [
    ...publicEntries,
    { in: 'cli/main.ts', out: 'cli' },
    { in: 'integrations/node/parse-worker.ts', out: 'parse-worker' },
  ],
  // One folder, so that a URL relative to `import.meta.url` is right in whichever file its code lands.
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'neutral',
  target: 'es2023',
});
await import('./build-dsh-client.ts');

const [code] = await declarations;
process.exitCode = code ?? 1;
