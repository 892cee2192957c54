import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { loadFallbacks } from 'fallchain/node';
import { expect, onTestFinished, test, vi } from 'vitest';
import { names, tempFile, tempFolder } from './support.ts';

const text = (model) => `chains:\n  - id: Auto\n    entries:\n      - a/first\n      - a/${model}\n`;
/** These wait on the real clock for the file system's polling. */
const slow = test.runIf(process.env.FALLCHAIN_FULL);
const until = (check) => vi.waitFor(check, { timeout: 10_000 });

async function watching(file) {
  const logger = { info: vi.fn(), warn: vi.fn() };
  const fallbacks = await loadFallbacks(file, { watch: true, logger });
  onTestFinished(() => fallbacks.close());
  const applied = vi.spyOn(fallbacks, 'replaceConfig');
  const routes = () => names(fallbacks.config.chains[0].entries);
  const reaches = (model) => until(() => expect(routes()).toEqual(['a/first', `a/${model}`]));
  return { fallbacks, logger, applied, routes, reaches };
}

test('atomic renames apply, one after another', async () => {
  const file = tempFile(text('one'));
  const { reaches } = await watching(file);
  for (const model of ['two', 'three']) {
    writeFileSync(`${file}.new`, text(model));
    renameSync(`${file}.new`, file);
    await reaches(model);
  }
});

slow('a swapped symlink applies, as in a Kubernetes ConfigMap', async () => {
  const at = join.bind(null, tempFolder());
  for (const model of ['one', 'two']) {
    mkdirSync(at(model));
    writeFileSync(at(model, 'f.yaml'), text(model));
    symlinkSync(model, at(`link-${model}`));
  }
  symlinkSync('link-one/f.yaml', at('f.yaml'));
  const { reaches } = await watching(at('f.yaml'));
  // The file system's polling runs on the real clock, and the swap must come after the first look.
  await pause(400);
  renameSync(at('link-two'), at('link-one'));
  await reaches('two');
});

slow('a half-written file is never applied', async () => {
  const file = tempFile(text('one'));
  const { reaches, applied, logger } = await watching(file);
  writeFileSync(file, text('two').replace('      - a/two\n', ''));
  await pause(450);
  writeFileSync(file, text('two'));
  await reaches('two');
  expect(applied).toHaveBeenCalledTimes(1);
  expect(logger.warn).not.toHaveBeenCalled();
});

slow.each([
  ['a bad edit', (file) => writeFileSync(file, 'chians: []'), 'did you mean "chains"'],
  ['an emptied file', (file) => writeFileSync(file, ''), 'is empty'],
  ['a deleted file', (file) => rmSync(file), 'no such file'],
])('%s keeps the last good config, says so once, and can be mended', async (_name, spoil, cause) => {
  const file = tempFile(text('one'));
  const { reaches, routes, logger } = await watching(file);
  spoil(file);
  await until(() => expect(logger.warn).toHaveBeenCalled());
  expect(routes()).toEqual(['a/first', 'a/one']);
  writeFileSync(file, text('two'));
  await reaches('two');
  expect(logger.warn.mock.calls).toEqual([[expect.stringMatching(`last good config.*${cause}`)]]);
});

slow('a large file is parsed off the event loop, whether it is good or bad', async () => {
  const file = tempFile(text('one'));
  const { fallbacks, reaches, logger } = await watching(file);
  const padding = `x-notes: [${'note, '.repeat(50_000)}]\n`;
  const before = performance.eventLoopUtilization();
  writeFileSync(file, text('two') + padding);
  await reaches('two');
  expect(performance.eventLoopUtilization(before).utilization).toBeLessThan(0.25);
  expect(fallbacks.config.providers.constructor).toBeUndefined();
  writeFileSync(file, `retries: many\n${padding}`);
  await until(() => expect(logger.warn).toHaveBeenCalledWith(expect.stringContaining('yaml:1: retries')));
});

slow('closing stops one watcher and leaves another on the same file', async () => {
  const file = tempFile(text('one'));
  const [closed, open] = [await watching(file), await watching(file)];
  await closed.fallbacks.close();
  writeFileSync(file, text('two'));
  await open.reaches('two');
  expect(closed.applied).not.toHaveBeenCalled();
});

slow('watching keeps no process alive', () => {
  const entry = new URL('../../integrations/node/index.ts', import.meta.url);
  const script = `await (await import('${entry}')).loadFallbacks(process.argv[1], { watch: true })`;
  const run = spawnSync(process.execPath, ['--input-type=module', '-e', script, tempFile(text('one'))], {
    timeout: 20_000,
  });
  expect(run.status, String(run.stderr)).toBe(0);
});

test('a config key among the options is refused, not ignored', async () => {
  await expect(loadFallbacks(tempFile(''), { retries: 1 } as never)).rejects.toThrow('retries: is no option');
});
