import { expect, test } from 'vitest';
import { chainById, childChainId } from '../../adapters/dsh/chain-ids.ts';
import { DSH_RULES } from '../../adapters/dsh/rules.ts';
import { parseConfig } from '../../src/config/index.ts';
import { groupedByPool } from '../../src/config/pools.ts';
import { resolveChildChain } from '../../src/index.ts';

const pool = [
  { provider: 'a', model: 'm', id: 'east:1,2', weight: 3 },
  { provider: 'b', model: 'n@low', contextWindow: 8 },
];
const config = parseConfig(
  {
    chains: [
      { id: 'Pool & co', entries: [{ pool }, 'c/m'], retries: 2 },
      { id: 'Plain', entries: [{ provider: 'a', model: 'm', contextWindow: 9 }, 'b/n@low'], retries: 1 },
    ],
    delegation: { fallback_providers: ['z/m'] },
  },
  { host: DSH_RULES },
);
const childOf = (parent, pin?) => resolveChildChain({ parent, pin, delegation: config.delegation });

test.each([
  [undefined, ['a/m#east:1,2', 'b/n', 'z/m']],
  [{ model: 'x' }, ['a/x#east:1,2', 'b/x', 'z/m']],
  [{ model: 'n' }, ['b/n', 'z/m']],
  [{ provider: 'p' }, ['p/m', 'z/m']],
  [{ model: 'x', keyEnv: 'K' }, ['a/x', 'z/m']],
])('under a pool, the pin %j gives %j, with the policy of the chain', (pin, routes) => {
  const child = childOf(config.chains[0], pin);
  expect([child.routes, child.chain.policy]).toEqual([routes, { retries: 2 }]);
  expect(groupedByPool(child.chain.entries)).toHaveLength(2);
  expect(childOf(child.chain).routes).toEqual(routes);
});

const comparable = ({ entries, policy, pinned }) => ({
  groups: groupedByPool(entries).map((members) => members.map(({ pool, ...entry }) => entry)),
  policy,
  pinned,
});

test.each([
  [0, undefined],
  [0, { model: 'x' }],
  [0, { model: 'n' }],
  [1, undefined],
  [1, { provider: 'b', model: 'n' }],
])("on dsh, a child's id rebuilds its chain, and its own child's (chain %i, pin %j)", (index, pin) => {
  let parent = config.chains[index];
  const expected = comparable(childOf(parent, pin).chain);
  for (const ownPin of [pin, undefined]) {
    parent = chainById(config, childChainId(childOf(parent, ownPin).chain, parent.id));
    expect(comparable(parent)).toEqual(expected);
  }
});

test.each([
  ['pin:a/org/m', { provider: 'a', model: 'org/m' }],
  ['child:a/m?from=Plain', { provider: 'a', model: 'm', contextWindow: 9 }],
  ['child:a/m?from=Gone%', { provider: 'a', model: 'm' }],
])('the stored id %s resolves', (id, first) => {
  expect(chainById(config, id).entries).toEqual([first, { provider: 'z', model: 'm' }]);
});
