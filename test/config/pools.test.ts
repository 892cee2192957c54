import { describe, expect, it } from 'vitest';
import { routeLabel } from '../../src/config/entries.ts';
import { parseConfig, parsePolicy, parseRouteSettings } from '../../src/config/index.ts';
import { groupedByPool, poolOf, refuseStrayWeights } from '../../src/config/pools.ts';
import { names, refusalOf, withEntries } from './support.ts';

const groupsOf = (...entries) => groupedByPool(parseConfig(withEntries(...entries)).chains[0].entries);
const chainWith = (keys, top = {}) =>
  parseConfig({ ...top, chains: [{ id: 'A', entries: ['a/m'], ...keys }] });

describe('pools', () => {
  it('keeps two neighbouring pools apart, with their weights', () => {
    const groups = groupsOf(
      { pool: ['a/m', { provider: 'b', model: 'm', weight: 2 }] },
      { pool: ['c/m', 'd/*'] },
      'e/m',
    );
    expect(groups.map(names)).toEqual([['a/m', 'b/m'], ['c/m', 'd/*'], ['e/m']]);
    expect(groups[0][1].weight).toBe(2);
  });

  it('keeps pools of like-named model objects apart', () => {
    const pool = () => poolOf([1, 2].map(() => ({ provider: 'a', model: 'm', instance: {} })));
    expect(groupedByPool([...pool(), ...pool()])).toHaveLength(2);
  });

  it.each([
    [{ pool: [] }, 'entries[0].pool: a pool needs at least one member'],
    [{ pool: null }, 'entries[0].pool: a pool needs at least one member'],
    [{ pool: ['a/m', { pool: ['b/m'] }] }, 'entries[0].pool[1]: a pool cannot hold another pool'],
    [{ pool: [{ provider: 'a', model: 'm', weight: 0 }] }, 'pool[0].weight: must be a number above 0'],
    [{ pool: ['nonsense'] }, 'pool[0]: must be "provider/model"'],
    [{ pool: ['a/m'], provider: 'a' }, 'entries[0].provider: unknown key'],
    [{ provider: 'a', model: 'm', weight: 2 }, 'entries[0].weight: only a member of a pool has a weight'],
  ])('refuses %j', (entry, message) => {
    expect(refusalOf(withEntries(entry)).message).toContain(message);
  });

  it('refuses the same faults in an inline chain', () => {
    const entry = { provider: 'a', model: 'm' };
    expect(() => poolOf([])).toThrow('at least one member');
    expect(() => poolOf(poolOf([entry]))).toThrow('another pool');
    expect(() => parseRouteSettings({ weight: -1 })).toThrow('above 0');
    expect(() => refuseStrayWeights([{ ...entry, weight: 2 }])).toThrow('only a member');
  });
});

describe('policy on a chain', () => {
  it('holds only the keys that are written', () => {
    expect(chainWith({}).chains[0].policy).toBeUndefined();
    expect(chainWith({ retries: 2 }, { commit: 'complete' }).chains[0].policy).toEqual({ retries: 2 });
  });

  it('takes a cooldown to mean a timer, unless a recovery is written', () => {
    expect(chainWith({ cooldownMs: '5m' }).chains[0].policy).toEqual({
      cooldownMs: 300_000,
      recovery: 'timer',
    });
    expect(chainWith({ cooldownMs: 1 }, { recovery: 'half-open' }).chains[0].policy.recovery).toBe(
      'half-open',
    );
  });

  it('refuses presets', () => {
    expect(() => chainWith({ presets: 'none' })).toThrow('chains[0].presets: unknown key');
  });
});

it.each([
  ['500ms', 500],
  ['20s', 20_000],
  ['1.1s', 1100],
  ['5m', 300_000],
  ['1h', 3_600_000],
])('reads the time %s', (time, ms) => {
  const keys = ['cooldownMs', 'firstOutputTimeoutMs', 'idleTimeoutMs', 'hedgeAfterMs', 'deadlineMs'];
  for (const key of keys) expect(parsePolicy({ [key]: time })[key]).toBe(ms);
});

it('keeps an HTTP status in triggerCodes as its digits', () => {
  const { policy, warnings } = chainWith({}, { triggerCodes: [429, '503', 'auth'] });
  expect([policy.triggerCodes, warnings]).toEqual([['429', '503', 'AUTH'], []]);
});

it('labels a route with its id', () => {
  expect(routeLabel({ provider: 'azure', model: 'gpt', id: 'east' })).toBe('azure/gpt#east');
});
