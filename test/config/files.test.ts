import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { readConfig } from '../../integrations/node/read-config.ts';
import { configJsonSchema } from '../../src/config/json-schema.ts';
import { fileRefusalOf, load, names, tempFile, tempFolder } from './support.ts';

const clean = `chains:
  - id: '007'
    entries: [a/b, { provider: c, model: '4.10', options: { id: 1.0 } }]
    timeSlots:
      - { kind: custom, start: '09:00', end: '24:00', days: [1], chain: [d/e] }
tz: Europe/Berlin
cooldownMs: 60000
triggerCodes: [AUTH]
`;
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

test.each([
  ['a BOM', `\uFEFF${clean}`],
  ['CRLF', clean.replaceAll('\n', '\r\n')],
  ['no-break spaces', clean.replace(/^[ -]+|: /gm, (gap) => gap.replaceAll(' ', '\u00a0'))],
  ['no quotes', clean.replaceAll("'", '')],
  ['a YAML 1.1 header', `%YAML 1.1\n---\n${clean.replaceAll("'", '')}---\n`],
  ['short times and day names', clean.replace("'09:00'", '9:00').replace('[1]', 'Mon')],
  ['a twelve-hour time', clean.replace("'09:00'", '9 am')],
  ['padding and quoted numbers', clean.replace('a/b', "' a / b '").replace('60000', '"60000"')],
  [
    'single values for lists',
    clean.replace('[AUTH]', 'auth').replace('[d/e]', 'd/e').replace('kind: custom, ', ''),
  ],
  ['empty sections', `${clean}roles:\ndelegation: {}\nproviders:\nfallbacks:\n`],
  ['a dangling dash', clean.replace('[AUTH]', '\n  - AUTH\n  -')],
  [
    'anchors and merge keys',
    `x-base: &base { provider: c, model: 4.10 }\n${clean.replace("provider: c, model: '4.10'", '<<: *base')}`,
  ],
  ['JSON with tabs', JSON.stringify({ $schema: './schema.json', ...parse(clean) }, null, '\t')],
])('%s gives the same config', async (_habit, text) => {
  expect(await load(text)).toEqual(await load(clean));
});

test('a file URL and an empty file are read', async () => {
  const { chains } = await readConfig(pathToFileURL(tempFile(clean)));
  expect(chains[0].entries[1]).toEqual({ provider: 'c', model: '4.10', options: { id: 1 } });
  expect((await load('# later\n')).chains).toEqual([]);
});

test('an error gives file, line, key and cause', async () => {
  const { message } = await fileRefusalOf(clean.replace('timeSlots', 'timeslot'));
  expect(message).toMatch(
    /fallbacks\.yaml:4: chains\[0\]\.timeslot: unknown key; did you mean "timeSlots"\?$/,
  );
});

test('a warning gives its line', async () => {
  expect((await load('retries: 1\nchains: [{ id: a }]')).warnings[0]).toMatch(
    /\.yaml:2: chains\[0\]\.entries/,
  );
});

test.each([
  ['retries: 1\nretries: 2', 2, 'set twice'],
  ['chains:\n\t- id: a', 2, 'tab'],
  ['retries: 1\n---\nretries: 2', 2, 'second document'],
  ['retries: 1\ncooldownMs: 300.000', 2, 'milliseconds'],
  ['```yaml\nretries: 1\n```', 1, 'code fence'],
  ['// ours\n{\n"retries": 1\n}', 1, 'comment'],
  ['a: &a [*a]', 1, 'holds it'],
  ['a: { <<: 1 }', 1, 'takes a mapping'],
  ['delegation:\n  api_key: "sk-SECRET', 2, 'closing quote'],
  ['delegation:\n  api_key: *sk-SECRET', 2, 'no anchor'],
  ['delegation:\n  api_key: |sk-SECRET', 2, 'invalid syntax'],
  ['delegation:\n  api_key: !env SECRET', 2, 'YAML tag'],
  ['delegation: {api_key:sk-SECRET}', 1, 'unknown key'],
  ['delegation:\n  api_key: {{ SECRET }}', 2, 'braces'],
])('%j is refused at line %i', async (text, line, cause) => {
  const error = await fileRefusalOf(text);
  expect(error.problems).toMatchObject([{ line, message: expect.stringContaining(cause) }]);
  expect(inspect(error, { depth: null })).not.toContain('SECRET');
});

test.each([
  ['larger than 1 MB', '#'.repeat(1024 * 1024 + 1)],
  ['levels deep', '['.repeat(1_000_000)],
  ['levels deep', `a0: &a0 x\n${lines(100, (n) => `a${n + 1}: &a${n + 1} [*a${n}]`)}`],
  ['aliases', `a0: &a0 x\n${lines(40, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`)}`],
  ['aliases', `a0: &a0 { x: 1 }\n${lines(25, (n) => `a${n + 1}: &a${n + 1} { <<: [*a${n}, *a${n}] }`)}`],
  ['UTF-8', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
])('a file is refused for "%s" (%#)', async (cause, content) => {
  expect((await fileRefusalOf(content)).message).toContain(cause);
});

test('one anchor may be used a great many times', async () => {
  const { chains } = await load(
    `x-tail: &tail a/b\nchains:\n${lines(2000, (n) => `  - { id: c${n}, entries: [*tail] }`)}`,
  );
  expect(names(chains[1999].entries)).toEqual(['a/b']);
});

test('a missing file and a folder are named as such', async () => {
  await expect(readConfig(join(tempFolder(), 'gone.yaml'))).rejects.toThrow('gone.yaml: no such file');
  await expect(readConfig(tempFolder())).rejects.toThrow('is a folder');
});

test('schema.json is current; `node scripts/write-schema.ts` rewrites it', () => {
  const published = JSON.parse(readFileSync(new URL('../../schema.json', import.meta.url), 'utf8'));
  expect(published).toEqual(configJsonSchema());
  expect(published.$defs.chain).toMatchObject({ required: ['id'], additionalProperties: false });
});
