import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  chainsIn,
  referencesTo,
  withChainDeclared,
  withChainId,
  withNewChain,
} from '../../../adapters/dsh/client/draft/chains.ts';
import { checkDraft } from '../../../adapters/dsh/client/draft/check.ts';
import { childFallbacksIn, withChildFallbacks } from '../../../adapters/dsh/client/draft/delegation.ts';
import { describeEntry, entryFor, routeOf, withEntry } from '../../../adapters/dsh/client/draft/entries.ts';
import { writesFor } from '../../../adapters/dsh/client/draft/layers.ts';
import { bundledRolesIn } from '../../../adapters/dsh/client/draft/roles.ts';
import { withDay } from '../../../adapters/dsh/client/draft/slots.ts';
import { DSH_RULES } from '../../../adapters/dsh/rules.ts';
import { parseConfig } from '../../../src/config/index.ts';

const TAIL = 'deepseek-official/any';
const SEEDED = { seed: 5, numRuns: 200 };
const chainOf = (...entries) => ({ chains: [{ id: 'Auto', entries }] });
const blockers = (section) =>
  checkDraft(section).flatMap(({ path, blocksSave }) => (blocksSave ? [path] : []));

test.each([[['mock/A']], [[TAIL, 'mock/A']], [['mock/A', 'deepseek-official/*']], [[]]])(
  'the entries %j block a save',
  (entries) => expect(blockers(chainOf(...entries))).toEqual([['chains', 0, 'entries']]),
);

test('the official tail is not asked of slots or children, nor once the rule is lifted', () => {
  const timeSlots = [{ preset: 'liang-peak', chain: ['mock/A'] }];
  const delegation = { fallback_providers: ['mock/A'] };
  expect(blockers({ chains: [{ id: 'Auto', entries: [TAIL], timeSlots }], delegation })).toEqual([]);
  expect(blockers({ ...chainOf('mock/A'), requireOfficialTail: false })).toEqual([]);
});

test('an endpoint that dsh cannot apply blocks a save', () => {
  const [finding] = checkDraft(
    chainOf({ provider: 'mock', model: 'A', baseUrl: 'http://localhost/v1' }, TAIL),
  );
  expect(finding).toMatchObject({ blocksSave: true, message: expect.stringContaining('baseUrl') });
});

test('a new model goes ahead of the official tail', () => {
  expect(withEntry(chainOf(TAIL), ['chains', 0, 'entries'], 'mock/A', true)).toEqual(chainOf('mock/A', TAIL));
});

test.each(['plain', 'org/name:free', 'with a space'])(
  'the catalog model "%s" is stored readably',
  (model) => {
    expect(routeOf(entryFor({ provider: 'mock', model }))).toEqual({ provider: 'mock', model });
  },
);

test.each([
  { rootChain: ['mock/A', TAIL], timeSlots: [{ preset: 'glm-peak', chain: ['mock/B'] }] },
  { model: { provider: 'mock', default: 'A' }, fallback_providers: [{ provider: 'mock', model: 'B' }] },
])("converting another tool's keys keeps the chain: %j", (section) => {
  const converted = withChainDeclared(section, chainsIn(section)[0]);
  expect(Object.keys(converted)).toEqual(['chains']);
  expect(parseConfig(converted).chains).toEqual(parseConfig(section).chains);
});

test('a new chain does not hide an imported Auto', () => {
  expect(chainsIn(withNewChain({ rootChain: [TAIL] })).map(({ id }) => id)).toEqual(['Auto', 'Chain-2']);
});

test('a rename carries along the roles on that chain, and no others', () => {
  const section = {
    chains: [{ id: 'Auto' }, { id: 'Cheap' }],
    roles: [
      { id: 'a', chain: 'FallbacksChain/Auto' },
      { id: 'b', chain: 'Cheap' },
    ],
  };
  const { roles } = withChainId(section, 0, 'Main', referencesTo(section, 'Auto'));
  expect(roles.map(({ chain }) => chain)).toEqual(['Main', 'Cheap']);
});

test("no child fallbacks and the parent's chain stay two different settings, in the user's spelling", () => {
  const section = { delegation: { fallbackProviders: ['mock/A'] } };
  expect(withChildFallbacks(section, [])).toEqual({ delegation: { fallbackProviders: [] } });
  expect(withChildFallbacks(section, undefined)).toEqual({});
  expect(childFallbacksIn({ delegation: { fallback_providers: null } })).toBe('absent');
});

test('ticking a day keeps days that were written by name', () => {
  expect(withDay({ slot: { days: ['fri', 'Monday'] } }, ['slot'], 0, true).slot.days).toEqual([0, 1, 5]);
});

test('a save writes only the values that changed', () => {
  const before = { retries: 1, tz: 'UTC', delegation: { model: 'A', provider: 'mock' } };
  expect(writesFor(before, { retries: 1, delegation: { model: 'B', provider: 'mock' } }, {})).toEqual([
    { op: 'unset', path: ['tz'] },
    { op: 'set', path: ['delegation', 'model'], value: 'B' },
  ]);
});

test('whatever the file holds, the card reads it without throwing, and allows no save that the schema refuses', () => {
  const key = fc.constantFrom(
    ...'chains id entries timeSlots chain roles list delegation model provider rootChain fallback_providers presets days'.split(
      ' ',
    ),
  );
  const { section } = fc.letrec((tie) => ({
    section: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 7, true, '', 'Auto', 'mock/A', TAIL),
      fc.array(tie('value'), { maxLength: 3 }),
      tie('section'),
    ),
  }));
  fc.assert(
    fc.property(section, (draft) => {
      for (const chain of chainsIn(draft)) withChainDeclared(draft, chain);
      bundledRolesIn(draft);
      describeEntry(draft);
      if (blockers(draft).length === 0) expect(() => parseConfig(draft, { host: DSH_RULES })).not.toThrow();
    }),
    SEEDED,
  );
});
