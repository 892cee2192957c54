import { expect, test } from 'vitest';
import { lacksOfficialTail } from '../../adapters/dsh/rules.ts';
import { normalizeEntries, resolveWildcards } from '../../src/config/entries.ts';
import { parseConfig } from '../../src/config/index.ts';
import { names, withEntries } from './support.ts';

const chainOf = (...entries) => parseConfig(withEntries(...entries)).chains[0];
const route = { provider: 'a', model: 'b', baseUrl: 'http://host/v1' };

test('repeats go, whatever their padding, letter case and trailing slashes', () => {
  const repeat = { provider: 'A ', model: ' B', baseUrl: 'HTTP://host/v1//', contextWindow: 1 };
  expect(normalizeEntries([{ ...route, model: ' b ' }, repeat])).toEqual([route]);
});

test.each([{ baseUrl: 'http://other' }, { keyEnv: 'K' }, { apiKey: 'k' }, { id: 'twin' }, { instance: {} }])(
  '%j makes another route',
  (difference) => {
    const twin = { ...route, ...difference };
    expect(normalizeEntries([route, twin, { ...twin }])).toEqual([route, twin]);
  },
);

test('two model objects with one name are two routes', () => {
  expect(
    normalizeEntries([
      { ...route, instance: {} },
      { ...route, instance: {} },
    ]),
  ).toHaveLength(2);
});

test('wildcards stay unresolved, and apart when they follow different models', () => {
  const { entries } = chainOf('a/x', 'or/*', 'or/*', 'b/y', 'or/*');
  expect(names(entries)).toEqual(['a/x', 'or/*', 'b/y', 'or/*']);
  expect(names(resolveWildcards(entries))).toEqual(['a/x', 'or/x', 'b/y', 'or/y']);
  expect(resolveWildcards(entries)[1].fromWildcard).toBe(true);
});

test('a wildcard keeps its model when the entry before it is dropped as a repeat', () => {
  expect(names(resolveWildcards(chainOf('a/x', 'b/y', 'a/x', 'or/*').entries))).toEqual([
    'a/x',
    'b/y',
    'or/x',
  ]);
});

test('a leading wildcard stays one, and a resolved repeat goes', () => {
  expect(names(resolveWildcards(chainOf('or/*', 'a/x', 'a/*').entries))).toEqual(['or/*', 'a/x']);
});

test.each([
  [['a/b', 'deepseek-official/any'], false],
  [['deepseek-official/any', 'a/b'], true],
  [['a/b', 'deepseek-official/*'], true],
  [[], true],
])('lacksOfficialTail of %j is %s', (entries, lacks) => {
  expect(lacksOfficialTail(chainOf(...entries))).toBe(lacks);
});
