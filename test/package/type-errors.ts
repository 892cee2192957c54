import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT, run } from '../support/installed-package.ts';

/** What the compiler says of these files of a project, on a strict user's settings. */
export async function typeErrors(project, files) {
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    types: ['node'],
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    noEmit: true,
  };
  await writeFile(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files }));
  return run(join(ROOT, 'node_modules/.bin/tsc'), [], { cwd: project }).then(
    ({ stdout }) => stdout,
    ({ stdout, message }) => stdout || message,
  );
}

/** Checks the snippets of each `[page, snippets]` as files of their own. */
export async function snippetErrors(project, pages) {
  const files = pages.flatMap(([page, snippets]) =>
    snippets.map((code, index) => ({ name: `${page.replace('/', '-')}.${index}.ts`, code })),
  );
  for (const { name, code } of files) await writeFile(join(project, name), code);
  return typeErrors(
    project,
    files.map(({ name }) => name),
  );
}
