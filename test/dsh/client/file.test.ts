import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { parseYaml } from '../../../adapters/dsh/card/yaml/digits.ts';
import { withSection } from '../../../adapters/dsh/card/yaml/with-section.ts';

const parse = (text) => parseYaml(text).toJS();

function edited(text, change) {
  const { fallbacks } = JSON.parse(JSON.stringify(parse(text)));
  change(fallbacks);
  return withSection(text, 'fallbacks', fallbacks);
}

const FILE = `# My settings
other:   { id: 12345678901234567890, pin: 007, text: "caf\\u00e9" }
fallbacks:
  chains: # in the picker's order
    # for every day
    - id: Auto   # the default
      entries:
        # fast
        - mock/A      # cheap
        - {provider: mock, model: 4.10, idleTimeoutMs: .inf}
        # - mock/old
        - 'mock/B'    # slow

    # for reviews
    - id: Review
      entries: [mock/C, mock/D] # both
      mine: 1e3
  retries: 2 # was 3
list:
- a
- b
`;

test.each([
  ['a value', (f) => Object.assign(f, { retries: 1 }), 'retries: 2', 'retries: 1'],
  ['an id', (f) => Object.assign(f.chains[0], { id: 'Main' }), 'id: Auto   #', 'id: Main #'],
  ['a new key', (f) => Object.assign(f.chains[1], { label: 'L' }), '1e3\n', '1e3\n      label: L\n'],
  ['a new entry', (f) => f.chains[0].entries.push('mock/C'), '# slow\n', '# slow\n        - mock/C\n'],
  ['a list on one line', (f) => f.chains[1].entries.reverse(), 'mock/C, mock/D', 'mock/D, mock/C'],
  ['a removed entry', (f) => f.chains[0].entries.pop(), "        - 'mock/B'    # slow\n", ''],
  ['a removed key', (f) => delete f.retries, '  retries: 2 # was 3\n', ''],
  ['an effort', (f) => f.chains[0].entries.splice(0, 1, 'mock/A@high'), 'A      #', 'A@high #'],
  ['a key beside digits', (f) => Object.assign(f.chains[0].entries[1], { id: 'x' }), '.inf}', '.inf, id: x}'],
])('%s changes its own line and no other', (_, change, from, to) => {
  expect(edited(FILE, change)).toBe(FILE.replace(from, to));
});

test('a moved entry takes its comments along', () => {
  const first = '        # fast\n        - mock/A      # cheap\n';
  expect(edited(FILE, ({ chains: [{ entries }] }) => entries.push(entries.shift()))).toBe(
    FILE.replace(first, '').replace('# slow\n', `# slow\n${first}`),
  );
});

test('chains that swap ids keep their own comments', () => {
  const swap = ({ chains: [one, other] }) => ([one.id, other.id] = [other.id, one.id]);
  expect(edited(FILE, swap)).toBe(FILE.replace('id: Review', 'id: Auto').replace('Auto   #', 'Review #'));
});

test("a new entry does not get a removed one's comment", () => {
  expect(edited(FILE, (f) => f.chains[0].entries.splice(2, 1, 'mock/E'))).toContain('- mock/E\n');
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM', (text) => `\uFEFF${text}`],
  ['four spaces', (text) => stringify(parse(text), { indent: 4 })],
  ['unindented lists', (text) => stringify(parse(text), { indentSeq: false })],
])('a file with %s keeps that style', (_, restyle) => {
  const add = (f) => f.chains[0].entries.push('mock/C');
  expect(edited(restyle(FILE), add)).toBe(restyle(edited(FILE, add)));
});

const UNEVEN = `note: >
  folded
  text
fallbacks:
    chains:
    -   id: Auto
        entries:
              - mock/A
    roles:
      - id: r
        persona: |
          # Heading
          Text
`;

test.each([
  [(f) => Object.assign(f.chains[0], { id: 'Main' }), 'Auto', 'Main'],
  [(f) => f.chains[0].entries.push('mock/B'), 'mock/A\n', 'mock/A\n              - mock/B\n'],
  [(f) => Object.assign(f.roles[0], { chain: 'Auto' }), 'Text\n', 'Text\n        chain: Auto\n'],
])('in a file with uneven indents, edit %# lines up with its neighbours', (change, from, to) => {
  expect(edited(UNEVEN, change)).toBe(UNEVEN.replace(from, to));
});

test('in brackets over several lines, a comment stays with its entry', () => {
  const text = 'fallbacks:\n  rootChain: [\n    a/a, # one\n    b/b, # two\n  ]\n';
  expect(edited(text, (f) => f.rootChain.reverse())).toMatch(/b\/b, # two\n *a\/a # one/);
});

test.each(['fallbacks:\n', 'fallbacks: # mine\n', 'fallbacks: {}\n', '# mine\n', 'a: 1 # mine', '\n'])(
  'a first save into %j',
  (text) => {
    const result = withSection(text, 'fallbacks', { retries: 1 });
    expect(parse(result)).toEqual({ ...parse(text), fallbacks: { retries: 1 } });
    expect(result.includes('# mine')).toBe(text.includes('# mine'));
  },
);

const SHARED = `fallbacks:
  cooldownMs: &wait 5000
  idleTimeoutMs: *wait
  chains:
    - id: &main Auto
      entries: &usual [mock/A, { provider: mock, model: 4.10 }]
    - id: Two
      entries: *usual # as above
  roles: [{ id: a, chain: *main }]
other: *usual
`;

test.each([
  ['an anchored value', (f) => Object.assign(f, { cooldownMs: 1 }), 'idleTimeoutMs: &wait 5000'],
  [
    'an anchored list',
    (f) => f.chains[0].entries.shift(),
    /&usual \[.*4\.10.*# as above\n.*\nother: \*usual/,
  ],
  ['an alias', (f) => f.chains[1].entries.shift(), /model: 4\.10 ?\} ?\] # as above\n.*\nother: \*usual/],
  ['the order of anchor and alias', (f) => f.chains.reverse(), 'other: *usual'],
  ['the chain that holds the anchors', (f) => f.chains.shift(), 'other: *usual'],
  ['both ends alike', (f) => (f.chains[0].id = f.roles[0].chain = 'Main'), /id: &main Main.*chain: \*main/s],
])('editing %s changes no other value', (_, change, kept) => {
  const expected = JSON.parse(JSON.stringify(parse(SHARED)));
  change(expected.fallbacks);
  const result = edited(SHARED, change);
  expect(parse(result)).toEqual(expected);
  expect(result).toMatch(kept);
});

test('an edit that would reach another section through a merge key is refused', () => {
  const text = '%YAML 1.1\n---\nfallbacks: &all { retries: 1 }\nother: { <<: *all }\n';
  expect(() => withSection(text, 'fallbacks', { retries: 2 })).toThrow('would alter other settings');
});

test('whatever is saved, the file holds it, and the other sections keep their text', async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 2, 4.1, true, '', 'Auto', 'mock/A', 'mock/B', '# no', 'two\nlines', '4.10'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom('id', 'entries', 'chains'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  const change = fc.tuple(
    fc.array(fc.nat(), { minLength: 1, maxLength: 5 }),
    fc.option(value, { nil: undefined }),
  );
  const apply = (data, [[step, ...rest], next]) => {
    const keys = Object.keys(data);
    const key = keys[step % keys.length] ?? (Array.isArray(data) ? 0 : 'id');
    if (rest.length > 0 && data[key] instanceof Object) apply(data[key], [rest, next]);
    else if (next !== undefined) data[key] = structuredClone(next);
    else if (Array.isArray(data)) data.splice(key, 1);
    else delete data[key];
  };
  await fc.assert(
    fc.property(
      fc.constantFrom(FILE, SHARED, UNEVEN),
      fc.array(change, { maxLength: 3 }),
      (text, changes) => {
        const expected = JSON.parse(JSON.stringify(parse(text)));
        for (const one of changes) apply(expected.fallbacks, one);
        const result = withSection(text, 'fallbacks', expected.fallbacks);
        expect(JSON.parse(JSON.stringify(parse(result)))).toEqual(expected);
        if (text === FILE) expect(result).toMatch(/^# My settings\nother: {3}\{.*007.*\nlist:\n- a\n- b\n$/s);
      },
    ),
    { seed: 14, numRuns: process.env.FALLCHAIN_FULL ? 1000 : 40 },
  );
});
