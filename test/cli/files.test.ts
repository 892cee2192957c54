import { readFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandUnderTest, FULL } from './in-process.ts';
import { TERMINAL_CONTROL } from './support.ts';

const inFolder = commandUnderTest();
const chainOf = (...entries) => ({ chains: [{ id: 'Auto', entries }] });

describe('the command', () => {
  test('has help for every command, and a version', async () => {
    const { cli } = await inFolder();
    const help = await cli('--help');
    expect(help).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/init.*check.*explain.*status.*reset.*Exit codes/s),
    });
    expect(await cli('check', '--help')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--live'),
    });
    expect((await cli('--version')).stdout).toMatch(/^\d+\.\d+\.\d+/);
  });

  test('exits with 2 on wrong usage, and quotes no URL', async () => {
    const { cli, json } = await inFolder();
    expect((await cli()).code).toBe(2);
    expect(await cli('chek')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean check?'),
    });
    expect(await json('check', '--timeout', 'soon')).toMatchObject({
      code: 2,
      ok: false,
      error: { code: 'USAGE' },
    });
    const slip = await cli('check', '--redis=redis://:planted@127.0.0.1');
    expect(slip).toMatchObject({ code: 2, stderr: expect.not.stringContaining('planted') });
  });

  test.runIf(FULL)('uses no colour in a pipe, unless forced', async () => {
    const output = async (variables) =>
      (await (await inFolder(chainOf('a/b'), variables)).cli('check')).stdout;
    expect(await output({ TERM: 'xterm-256color' })).not.toMatch(TERMINAL_CONTROL);
    expect(await output({ FORCE_COLOR: '1' })).toContain('\u001b[32mvalid');
  });

  test.runIf(FULL).each(['status', 'reset'])(
    '%s says what to install if there is no Redis client',
    async (command) => {
      const { cli } = await inFolder();
      expect(await cli(command, '--redis', 'redis://redis.invalid')).toMatchObject({
        code: 2,
        stderr: expect.stringMatching(/npm install redis.*npm install ioredis/),
      });
    },
  );
});

describe('init', () => {
  test.runIf(FULL)(
    'writes a file that is tied to the schema, and valid with its examples on or off',
    async () => {
      const { cli, json, cwd } = await inFolder();
      expect((await cli('init')).code).toBe(0);
      const file = join(cwd, 'fallbacks.yaml');
      const text = await readFile(file, 'utf8');
      const schema = resolve(cwd, /^# yaml-language-server: \$schema=(.+)/.exec(text)[1]);
      expect(JSON.parse(await readFile(schema, 'utf8')).title).toBe('fallchain config');
      expect(await json('check', '--strict')).toMatchObject({ code: 0, chains: [{ id: 'Auto' }], roles: [] });

      await writeFile(file, text.replace(/^( +)# (?=\w+:| )/gm, '$1'));
      expect(await json('check', '--strict')).toMatchObject({
        code: 0,
        chains: [{ timeSlots: [{ name: 'night' }] }],
        roles: ['reviewer'],
      });
    },
  );

  test('overwrites nothing, and says why it cannot write', async () => {
    const { cli, json, cwd } = await inFolder('mine');
    expect(await cli('init')).toMatchObject({ code: 2, stderr: expect.stringContaining('already exists') });
    expect(await readFile(join(cwd, 'fallbacks.yaml'), 'utf8')).toBe('mine');
    expect((await json('init', 'no/such.yaml')).error.message).toContain('folder does not exist');
    expect((await json('init', 'chains.json')).error.message).toContain('.yaml');
  });
});

describe('check', () => {
  test('refuses a bad file with its line, key and a suggestion', async () => {
    const { cli, json } = await inFolder('fallbacks:\n  retries: 1\n  cooldownms: 5\n');
    expect(await cli('check')).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/fallbacks\.yaml:3: fallbacks\.cooldownms.*"cooldownMs"/),
    });
    expect((await json('check')).error.problems).toMatchObject([
      { line: 3, path: ['fallbacks', 'cooldownms'] },
    ]);
    expect(await cli('check', 'absent.yaml')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no such file'),
    });
  });

  test('warns of a file with no chains, which --strict makes a failure', async () => {
    const { cli } = await inFolder('name: some other tool\n');
    expect(await cli('check')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('declares no chains'),
    });
    expect((await cli('check', '--strict')).code).toBe(1);
  });

  test("--host dsh applies dsh's defaults and its rule for a chain's last entry", async () => {
    const timeSlots = [{ kind: 'custom', name: 'night', start: '22:00', end: '02:00', chain: ['a/c'] }];
    const { json } = await inFolder({ chains: [{ id: 'Auto', entries: ['a/b'], timeSlots }] });
    expect((await json('check')).code).toBe(1);
    expect(await json('check', '--host', 'dsh')).toMatchObject({
      code: 0,
      warnings: [expect.stringContaining('deepseek-official')],
    });
  });

  test.each([['check'], ['check', '--json'], ['explain'], ['explain', '--json']])(
    '%s %s prints names as text, and no key',
    async (...args) => {
      const entry = {
        provider: 'a',
        model: 'm\u009b31m\u202e',
        baseUrl: 'https://a.invalid/planted?key=planted',
        apiKey: 'planted',
        options: { headers: { 'x-api-key': 'planted' } },
      };
      const { stdout, stderr } = await (await inFolder(chainOf(entry))).cli(...args);
      expect(stdout + stderr).not.toContain('planted');
      expect(stdout + stderr).not.toMatch(TERMINAL_CONTROL);
    },
  );
});
