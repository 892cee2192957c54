import { describe, expect, test } from 'vitest';
import { DSH_RULES, tailFault } from '../../adapters/dsh/rules.ts';
import { parseConfig } from '../../src/config/index.ts';
import { resolveChildChain } from '../../src/index.ts';
import { names, withEntries } from './support.ts';

const onDsh = (section) => parseConfig({ fallbacks: section }, { host: DSH_RULES });
const withSlots = (...timeSlots) => ({ chains: [{ id: 'Auto', entries: ['a/m', 'b/m'], timeSlots }] });
const peak = { preset: 'glm-peak', chain: ['c/m', 'b/m'] };
const slotsIn = ({ chains }) => chains[0].timeSlots.map(({ chain }) => names(chain).join(' '));

describe('a slot', () => {
  test.each([
    [onDsh, undefined, 'c/m b/m a/m'],
    [onDsh, true, 'c/m b/m'],
    [parseConfig, undefined, 'c/m b/m'],
    [parseConfig, false, 'c/m b/m a/m'],
  ])('%o with exclusive: %s holds %s', (parse, exclusive, routes) => {
    expect(slotsIn(parse(withSlots({ ...peak, exclusive })))).toEqual([routes]);
  });

  test.each([onDsh, parseConfig])('with no entries is passed over by %o', (parse) => {
    const config = parse(withSlots({ preset: 'glm-valley', chain: [] }, { preset: 'glm-valley' }, peak));
    expect([config.chains[0].timeSlots.length, config.warnings.length]).toEqual([1, 2]);
  });

  test('and its chain cannot multiply without bound', () => {
    const many = (make) => Array.from({ length: 500 }, (_, index) => make(index));
    const chain = { id: 'A', entries: many((n) => `a/${n}`), timeSlots: many(() => peak) };
    expect(() => onDsh({ chains: [chain] })).toThrow('multiply');
  });
});

test.each([
  ['a/m@high', { model: 'm', options: { reasoningEffort: 'high' } }],
  ['a/*@off', { model: '*', options: { reasoningEffort: 'off' } }],
  ['a/m@20250101@max', { model: 'm@20250101', options: { reasoningEffort: 'max' } }],
  ['a/m@20250101', { model: 'm@20250101' }],
  ['a/m@latest', { model: 'm@latest' }],
  [
    { provider: 'a', model: 'm@low', options: { n: 1 } },
    { model: 'm', options: { reasoningEffort: 'low', n: 1 } },
  ],
])('on dsh, %j is %j', (written, entry) => {
  expect(onDsh(withEntries(written)).chains[0].entries).toEqual([{ provider: 'a', ...entry }]);
});

test('elsewhere an @ is part of the name', () => {
  expect(parseConfig(withEntries('a/m@high')).chains[0].entries).toEqual([
    { provider: 'a', model: 'm@high' },
  ]);
});

test.each([
  [{ entries: ['deepseek-account/deepseek-flash@high'] }, undefined],
  [{ entries: ['a/m'], requireOfficialTail: false }, undefined],
  [{ entries: ['a/m'] }, expect.stringContaining('must end in')],
])('the last entry of %j', (chain, fault) => {
  const { chains, policy } = onDsh({ chains: [{ id: 'Auto', ...chain }] });
  expect(tailFault(chains[0], policy)).toEqual(fault);
});

test('revertPolicy: never keeps health by session on dsh', () => {
  expect(onDsh({ revertPolicy: 'never' }).policy.recovery).toBe('timer');
});

test.each([
  [withSlots({ preset: 'glm-peek', chain: ['c/m'] }, peak), 'slot passed over'],
  [withSlots({ ...peak, start: '01:00' }, peak), 'slot passed over'],
  [withSlots({ kind: 'custom', start: '25:00', end: '02:00', chain: ['c/m'] }, peak), 'slot passed over'],
  [withSlots('nonsense', peak), 'slot passed over'],
  [{ ...withSlots({ start: '01:00', end: '02:00', chain: ['c/m'] }, peak), tz: 'Mars/Olympus' }, 'IANA'],
  [withSlots({ ...peak, chain: ['c/m', 'nonsense', '*/*', 'b/m'] }), 'entry skipped'],
  [{ ...withSlots(peak), cooldwnMs: 5 }, 'did you mean "cooldownMs"'],
  [{ ...withSlots(peak), colour: { dark: true } }, 'unknown key'],
  [{ ...withSlots(peak), roles: { default: 'x', list: [{ id: 'r', icon: 'x' }] } }, 'unknown key'],
  [{ ...withSlots(peak), roles: [{ id: 'Code_Review' }, { id: 'inherit' }] }, 'lower-case'],
  [{ chains: [...withSlots(peak).chains, { id: 'Auto', entries: ['z/m'] }] }, 'the first is kept'],
])('dsh passes over the slip in %j, which the libraries refuse', (section, warning) => {
  const config = onDsh(section);
  expect([config.chains.length, slotsIn(config)]).toEqual([1, ['c/m b/m a/m']]);
  expect(config.warnings[0]).toContain(warning);
  expect(() => parseConfig({ fallbacks: section })).toThrow();
});

test.each([
  { delegaton: { model: 'm' } },
  { delegation: { modle: 'm' } },
  { delegation: null, model: 'm' },
  { delegation: null, provider: 'p' },
  { subagents: { model: 'm' } },
  { chains: [{ id: 'Auto', entries: ['a/m'], delegation: { model: 'm' } }] },
  { roles: [{ id: 'r', chian: 'Auto' }] },
  { roles: { reviewer: { chain: 'Auto' } } },
])('dsh refuses %j, which would drop a pin or a chain', (slip) => {
  expect(() => onDsh({ ...withEntries('a/m'), ...slip })).toThrow('Invalid fallchain config');
});

test.each(['Gone', ['nonsense']])(
  'a role whose chain is %j fails its own dispatches, unless they are pinned',
  (chain) => {
    const { chains, roles } = onDsh({ ...withEntries('a/m'), roles: [{ id: 'r', chain }] });
    const dispatch = { parent: chains[0], role: roles[0] };
    expect(() => resolveChildChain(dispatch)).toThrow(/role r needs the chain "(Gone|role:r)"/);
    expect(resolveChildChain({ ...dispatch, pin: { model: 'n' } }).routes).toEqual(['a/n']);
  },
);
