import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { configIn } from '../../integrations/node/read-config.ts';
import { normalizeEntries, resolveWildcards } from '../../src/config/entries.ts';
import { ConfigError, parseConfig, parsePin, parsePolicy } from '../../src/config/index.ts';
import { names, withEntries } from './support.ts';

const runs = { seed: 2, numRuns: Number(process.env.FUZZ_RUNS ?? (process.env.FALLCHAIN_FULL ? 1000 : 100)) };

const valid = {
  chains: [
    {
      id: 'Main',
      entries: ['a/b', { provider: 'c', model: '*', base_url: 'http://x', api_key: 'k', options: { n: 1 } }],
      timeSlots: [
        { start: '1:00', end: '2:00', days: [1], chain: ['d/e'] },
        { preset: 'glm-peak', chain: 'f/g' },
      ],
    },
  ],
  tz: 'UTC',
  triggerCodes: ['AUTH'],
  idleTimeoutMs: 5,
  roles: {
    list: [
      { id: 'r', chain: 'Main' },
      { id: 's', chain: ['h/i'] },
    ],
    rules: [],
  },
  delegation: { model: 'm', fallback_providers: ['j/k'] },
  providers: { c: { baseUrl: 'http://x' }, d: { api: 'http://y' } },
  model: { provider: 'p', default: 'm', base_url: 'http://z' },
  fallback_providers: [{ provider: 'q', model: 'm' }],
};

const pathsIn = (value) =>
  typeof value === 'object'
    ? Object.entries(value).flatMap(([key, item]) => [[key], ...pathsIn(item).map((path) => [key, ...path])])
    : [];

const junk = fc.oneof(
  fc.constantFrom(null, '', [], {}, [null], '*', 'auto', 'a/b', Object.create(null), Symbol('x')),
  fc.anything({ maxDepth: 2, withBigInt: true, withDate: true, withMap: true, withSparseArray: true }),
);

/** The result, or undefined after a refusal. Any other error fails the test. */
function attempt(parse) {
  try {
    return parse();
  } catch (error) {
    expect(error).toBeInstanceOf(ConfigError);
    expect(error.problems.length).toBeGreaterThan(0);
    expect(error.message).not.toContain('Invalid input');
  }
}

test('any value in any place is accepted or refused with a cause', async () => {
  expect(parseConfig(valid).chains).toHaveLength(2);
  const property = fc.property(fc.constantFrom(...pathsIn(valid)), junk, (path, value) => {
    const input = structuredClone(valid);
    path.slice(0, -1).reduce((parent, key) => parent[key], input)[path.at(-1)] = value;
    attempt(() => parseConfig(input));
    for (const parse of [parseConfig, parsePolicy, parsePin]) attempt(() => parse(value));
    attempt(() => parseConfig({ delegation: value }));
  });
  await fc.assert(property, runs);
});

test('any damage to a file is accepted or refused with a cause', async () => {
  const text = stringify(valid);
  const piece = fc.constantFrom(
    ...'[]{}:,-?#|>"\'\t\n ',
    '&a ',
    '*a',
    '<<: ',
    '!x ',
    '!!set ',
    '!!omap ',
    '!!merge ',
    '---\n',
    '%',
    '',
  );
  const edits = fc.array(fc.tuple(fc.nat(text.length), fc.nat(9), piece), { minLength: 1, maxLength: 3 });
  const property = fc.property(edits, (list) => {
    const damaged = list.reduce(
      (now, [at, cut, added]) => now.slice(0, at) + added + now.slice(at + cut),
      text,
    );
    attempt(() => configIn(damaged, 'f.yaml'));
  });
  await fc.assert(property, runs);
});

test('an accepted selector keeps its text and reads back the same', async () => {
  const selector = fc.string({ unit: fc.constantFrom(...'abB//* :@.\n'), maxLength: 8 });
  const property = fc.property(selector, (written) => {
    const entries = attempt(() => parseConfig(withEntries(written)).chains[0].entries);
    if (entries === undefined) return;
    expect(names(entries)).toEqual([written.replace(/\s/g, '')]);
    expect(parseConfig(withEntries(...names(entries))).chains[0].entries).toEqual(entries);
  });
  await fc.assert(property, runs);
});

test('removing repeats is idempotent and changes no wildcard’s model', async () => {
  const entry = fc.record({
    provider: fc.constantFrom('a', 'b', 'c'),
    model: fc.constantFrom('x', 'y', '*'),
  });
  const property = fc.property(fc.array(entry), (entries) => {
    const once = normalizeEntries(entries);
    expect(normalizeEntries(once)).toEqual(once);
    expect(names(resolveWildcards(once))).toEqual(names(resolveWildcards(entries)));
  });
  await fc.assert(property, runs);
});

test('the input is read a number of times that grows with its size alone', () => {
  const readsFor = (size) => {
    let reads = 0;
    const counted = (value) =>
      typeof value !== 'object'
        ? value
        : new Proxy(value, { get: (target, key) => ++reads && counted(target[key]) });
    parseConfig(counted({ chains: Array.from({ length: size }, (_, n) => ({ id: `c${n}`, entries: [] })) }));
    return reads;
  };
  expect(readsFor(2000)).toBeLessThan(readsFor(200) * 11);
});

test.each(['/', ' ', '1', '1_', 'a_', ',000'])(
  'a very long run of %j in any place stalls nothing',
  (unit) => {
    const long = `x${unit.repeat(200_000)}!`;
    for (const text of [long, long.slice(1), `http://${long}`]) {
      const entry = {
        provider: 'a',
        model: 'b',
        baseUrl: text,
        keyEnv: text,
        contextWindow: text,
        [text]: 1,
      };
      expect(() => parseConfig({ ...withEntries(text, entry), tz: text, triggerCodes: text })).toThrow(
        ConfigError,
      );
    }
  },
);
