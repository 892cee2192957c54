import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  chainsIn,
  withChainDeclared,
  withChainId,
  withNewChain,
} from '../../../adapters/dsh/client/draft/chains.ts';
import { checkDraft, findingsIn } from '../../../adapters/dsh/client/draft/check.ts';
import { childFallbacksIn, withChildFallbacks } from '../../../adapters/dsh/client/draft/delegation.ts';
import {
  effortOf,
  entryFor,
  nameOf,
  routeOf,
  withEffort,
  withEntry,
  withEntryKey,
} from '../../../adapters/dsh/client/draft/entries.ts';
import { writesFor } from '../../../adapters/dsh/client/draft/layers.ts';
import { defaultOf, withTrigger } from '../../../adapters/dsh/client/draft/policy.ts';
import { withRenames } from '../../../adapters/dsh/client/draft/references.ts';
import { bundledRolesIn } from '../../../adapters/dsh/client/draft/roles.ts';
import { withDay } from '../../../adapters/dsh/client/draft/slots.ts';
import { DSH_RULES } from '../../../adapters/dsh/rules.ts';
import { parseConfig } from '../../../src/config/index.ts';

const TAIL = 'deepseek-official/any';
const SEEDED = { seed: 5, numRuns: 200 };
const chainOf = (...entries) => ({ chains: [{ id: 'Auto', entries }] });
const blockers = (section, stored = {}) =>
  checkDraft(section, findingsIn(stored)).flatMap(({ path, blocksSave }) => (blocksSave ? [path] : []));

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
    expect(routeOf(entryFor({ provider: 'mock', model }))).toMatchObject({ provider: 'mock', model });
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

const renamed = (section, ...steps) =>
  withRenames(steps.reduce((draft, [at, id]) => withChainId(draft, chainsIn(draft)[at], id), section));

test('a rename carries along the roles and the pin on that chain, and no others', () => {
  const section = {
    chains: [{ id: 'Auto' }, { id: 'Cheap' }],
    roles: ['FallbacksChain/Auto', 'Cheap', 'Ma'].map((chain) => ({ chain })),
    delegation: { provider: 'FallbacksChain', model: 'Auto' },
  };
  const { roles, delegation } = renamed(section, [0, 'Cheap'], [0, ''], [0, 'Ma'], [0, 'Main']);
  expect(roles.map(({ chain }) => chain)).toEqual(['FallbacksChain/Main', 'Cheap', 'Ma']);
  expect(delegation.model).toBe('Main');
});

test('whatever ids are typed on the way, each role ends on the chain that it began on', async () => {
  const ids = ['A', 'B', 'C'];
  const section = { chains: ids.map((id) => ({ id })), roles: ids.map((chain) => ({ chain })) };
  const steps = fc.array(fc.tuple(fc.nat(2), fc.constantFrom('', 'D', ...ids)));
  await fc.assert(
    fc.property(steps, fc.shuffledSubarray([...ids, 'D'], { minLength: 3, maxLength: 3 }), (typed, last) => {
      const { roles } = renamed(section, ...typed, ...last.entries());
      expect(roles.map(({ chain }) => chain)).toEqual(last);
    }),
    SEEDED,
  );
});

test("a role's own list keeps the backups that Auto gave it, even if another chain takes that id", () => {
  const section = {
    chains: [...chainOf('mock/A', 'mock/B', TAIL).chains, { id: 'Other', entries: ['mock/E', TAIL] }],
    roles: [
      { id: 'a', chain: ['mock/B'] },
      { id: 'b', chain: 'mock/C' },
      { id: 'c', chain: ['mock/D'], fallback: 'none' },
    ],
  };
  const lists = (version) => parseConfig(version).roles.map(({ chain }) => chain.entries);
  const saved = renamed(section, [0, 'Main'], [1, 'Auto']);
  expect(saved.roles[0]).toEqual({ id: 'a', chain: ['mock/B'], fallback: 'Main' });
  for (const version of [saved, renamed(saved, [0, 'Daily']), renamed(section, [0, 'none'])])
    expect(lists(version)).toEqual(lists(section));
});

test('a slip blocks the save that brings it in, and not one that finds it there', () => {
  const sound = chainOf('mock/A', TAIL);
  for (const slip of [
    { delegation: { fallback_providers: ['mock/A', 'nonsense'] } },
    { delegation: { provider: 'FallbacksChain', model: 'Gone' } },
    { roles: [{ id: 'a', chain: 'Gone' }] },
    { roles: [{ id: 'a', chain: ['mock/*', 'mock/A'] }] },
    chainOf('mock/A', { pool: ['mock/B', 'MOCK/a'] }, TAIL),
  ]) {
    const draft = { ...sound, ...slip };
    expect(blockers(draft, sound)).toHaveLength(1);
    expect(blockers({ ...draft, retries: 1 }, draft)).toEqual([]);
  }
});

test('a deepseek-account model may be last', () => {
  expect(blockers(chainOf('mock/A', 'deepseek-account/any'))).toEqual([]);
});

test('an entry is a mapping only while it has settings, and an effort is no part of a dated name', () => {
  const section = { entry: 'vertex/claude@2025' };
  const tuned = withEntryKey(withEffort(section, ['entry'], 'high'), ['entry'], 'weight', 2);
  expect(tuned.entry).toEqual({ provider: 'vertex', model: 'claude@2025@high', weight: 2 });
  expect([section, tuned].map(({ entry }) => effortOf(entry))).toEqual(['', 'high']);
  expect(withEffort(withEntryKey(tuned, ['entry'], 'weight', undefined), ['entry'], '')).toEqual(section);
});

test("a chain's defaults are the section's settings, and a trigger that is put back leaves no trace", () => {
  const section = { ...chainOf(TAIL), triggerCodes: ['auth', 429], cooldownMs: '1m' };
  const chain = ['chains', 0];
  expect(['cooldownMs', 'recovery'].map((key) => defaultOf(section, chain, key))).toEqual([60_000, 'timer']);
  for (const at of [[], chain])
    expect(withTrigger(withTrigger(section, at, 'SERVER', true), at, 'SERVER', false)).toEqual(section);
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

test('whatever the file holds, the card reads it without throwing, and allows no save that the schema refuses', async () => {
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
  await fc.assert(
    fc.property(section, (draft) => {
      for (const chain of chainsIn(draft)) withChainDeclared(draft, chain);
      bundledRolesIn(draft);
      nameOf(draft);
      withRenames(draft);
      if (blockers(draft).length === 0) expect(() => parseConfig(draft, { host: DSH_RULES })).not.toThrow();
    }),
    SEEDED,
  );
});
