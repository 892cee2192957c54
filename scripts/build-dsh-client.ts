// Builds the browser half of the dsh plugin: one classic script that hands a CommonJS factory to dsh's loader.
import { copyFile, readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const inRepo = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** The bundled libraries' licences ask to travel with their code. */
const LICENCES = ['fastest-levenshtein/LICENSE.md', 'dequal/license'];
const notices = await Promise.all(
  LICENCES.map(async (file) => `/*! ${file}\n${await readFile(inRepo(`node_modules/${file}`), 'utf8')}*/`),
);

await build({
  entryPoints: [inRepo('adapters/dsh/client/index.tsx')],
  outfile: inRepo('dist/dsh-web/client.js'),
  bundle: true,
  minify: true,
  format: 'cjs',
  target: 'es2023',
  charset: 'utf8',
  loader: { '.css': 'text' },
  // dsh supplies its own React, and a second copy would break hooks.
  external: ['react', 'react/jsx-runtime'],
  banner: {
    js: "window.__ModuleLoader__.load({ id: 'fallchain/dsh', factory(require) { const module = { exports: {} };",
  },
  footer: { js: ['return module.exports; } });', ...notices].join('\n') },
});

// dsh finds the script through this, which the package exports as fallchain/dsh/package.json.
await copyFile(inRepo('adapters/dsh/client/manifest.json'), inRepo('dist/dsh-web/manifest.json'));
