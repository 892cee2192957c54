import { execFile } from 'node:child_process';
import { cp, mkdir, mkdtemp, readFile, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const run = promisify(execFile);
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export const tempDir = () => mkdtemp(join(tmpdir(), 'fallchain-'));

/** Packs what is built, from a copy without scripts, so that no test rebuilds `dist` under another. */
export async function packTarball() {
  const manifest = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
  const dir = await tempDir();
  for (const path of manifest.files) await cp(join(ROOT, path), join(dir, path), { recursive: true });
  await writeFile(join(dir, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const { stdout } = await run('npm', ['pack', '--silent'], { cwd: dir });
  return join(dir, stdout.trim());
}

export async function linkPackages(project, names) {
  for (const name of names) {
    const link = join(project, 'node_modules', name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(join(ROOT, 'node_modules', name), link, 'junction');
  }
}

export async function emptyProject() {
  const project = await tempDir();
  await writeFile(join(project, 'package.json'), JSON.stringify({ type: 'module', private: true }));
  return project;
}

/** A new project outside the checkout, with `source` installed by npm and the named packages linked in. */
export async function installPackage(extraPackages = [], source = undefined) {
  const project = await emptyProject();
  const flags = ['--prefer-offline', '--no-audit', '--no-fund', '--silent'];
  await run('npm', ['install', source ?? (await packTarball()), ...flags], { cwd: project });
  await linkPackages(project, extraPackages);
  return project;
}
