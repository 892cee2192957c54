import { createFallbacks, resolveRole, rolesOf } from 'fallchain';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';

const { config } = createFallbacks({
  roles: { list: [{ id: 'scout', persona: 'Our own scout.' }, { id: 'dba' }] },
});
const roleOf = (prompt, role) => resolveRole(config, { prompt, role })?.id;

test.each([
  ['**Execute as**: reviewer\n\nCheck this.', 'reviewer'],
  ['\uFEFF\r\n  **Execute as**:   @Reviewer  \r\nCheck this.', 'reviewer'],
  ['**execute as:** `dba`', 'dba'],
  ['## Assignment\n\n- **Priority**: high\n- **Execute as**: dba\n\nGo.', 'dba'],
  ['Priority: high\n**Execute as**: dba', 'dba'],
  ['**Execute as**: dba\n**Execute as**: @DBA', 'dba'],
  ['Execute as: reviewer', 'reviewer'],
  ['# Task\n\n- Look at the parser\n- Execute as: dba', 'dba'],
  ['1. Read it\n2. **Execute as**: dba', 'dba'],
  ['- Setup\n    - Execute as: dba', 'dba'],
  ['Check this.\n**Execute as**: reviewer', 'reviewer'],
  ['**Execute as**: dba\n\n## Quoted\n**Execute as**: reviewer', 'dba'],
  ['**Execute as**: dba\nThe file says:\n```md\n**Execute as**: reviewer\n```', 'dba'],
  ['```sh\n# a comment\n```\nExecute as: dba', 'dba'],
  ['```ls``` lists files.\nExecute as: dba', 'dba'],
  ['**Execute as: dba**', 'dba'],
  ['Execute as: **dba**', 'dba'],
  ['- __Execute as__: "dba".', 'dba'],
  ['*Execute as*：dba。', 'dba'],
  ['````\n```\nExecute as: dba\n```\n````', undefined],
  ['~~~\n```\nExecute as: dba', undefined],
  ['- ```\n  Execute as: dba\n  ```', undefined],
  ['It says:\n\n    Execute as: dba', undefined],
  ['**Execute as**: dba\n\nThe file says:\n**Execute as**: reviewer', undefined],
  ['**Execute as**: dba\n**Execute as**: reviewer', undefined],
  ['**Execute as**: dba\n**Execute as**: nobody', undefined],
  ['Please **Execute as**: reviewer', undefined],
  ['```\n**Execute as**: reviewer\n```', undefined],
  ['> **Execute as**: reviewer', undefined],
  ['**Owner**: me\n\n## Details\n**Execute as**: reviewer', undefined],
  ['**Execute as**: @@reviewer', undefined],
  ['**Execute as**: reviewer please', undefined],
  ['**Execute as**: nobody', undefined],
  ['**Execute as**: inherit', undefined],
  ['', undefined],
])('%j has the role %s', (prompt, role) => {
  expect(roleOf(prompt)).toBe(role);
});

test('an explicit role wins over the header, even an undeclared one', () => {
  const prompt = '**Execute as**: reviewer';
  expect([' @DBA ', 'nobody', 'inherit', ' '].map((role) => roleOf(prompt, role))).toEqual([
    'dba',
    undefined,
    undefined,
    'reviewer',
  ]);
});

test("a user's role overrides the bundled one, and presets: none leaves those out", () => {
  expect(resolveRole(config, { role: 'scout' }).persona).toBe('Our own scout.');
  const bundled = rolesOf(createFallbacks().config);
  expect(bundled.map(({ id }) => id)).toEqual(['reviewer', 'scout', 'security-reviewer', 'sonic', 'task']);
  expect(bundled.every(({ persona, chain }) => persona && !chain)).toBe(true);
  expect(rolesOf(createFallbacks({ presets: 'none' }).config)).toEqual([]);
});

test('any text gives a declared role or none', async () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('**Execute as**:', '**', '\n', '@', 'dba', '#', '`', ' '),
  );
  const ids = [undefined, ...rolesOf(config).map(({ id }) => id)];
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => ids.includes(roleOf(pieces.join('')))),
    { seed: 4, numRuns: 2000 },
  );
});

test.each(['*', '`', ' ', '\n', '- ', '**a**: b\n', 'a'])(
  '10 MB of %j after the header is never read',
  (unit) => {
    expect(roleOf(`**Execute as**: dba\n${unit.repeat(10_000_000 / unit.length)}`)).toBe('dba');
  },
);
