import { createOpenAI } from '@ai-sdk/openai';
import { createFallbacks, resolveChildChain, resolveRole } from 'fallchain';
import { fallbackChains } from 'fallchain/ai-sdk';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';

const PARENT = ['a/top', 'b/backup'];
const MONDAY_NOON = Date.UTC(2027, 0, 4, 12);

function configure(delegation, rest = {}) {
  return createFallbacks({
    chains: [
      { id: 'Auto', entries: PARENT },
      { id: 'Review', entries: ['r/one', 'r/two'] },
    ],
    roles: { list: [{ id: 'reviewer', chain: 'Review' }] },
    delegation,
    logger: {},
    ...rest,
  });
}

function childOf(fallbacks, { role, ...dispatch } = {}) {
  const { config } = fallbacks;
  return resolveChildChain({
    parent: fallbacks.chain('Auto'),
    delegation: config.delegation,
    role: resolveRole(config, { role }),
    ...dispatch,
  });
}

const PIN = { provider: 'p', model: 'cheap' };
const DECLARED = [{ provider: 'd', model: 'one' }];
const CELLS = [
  ['a list', DECLARED, ['p/cheap', 'd/one'], ['a/top', 'd/one'], false],
  ['one mapping', DECLARED[0], ['p/cheap', 'd/one'], ['a/top', 'd/one'], false],
  [
    'a list with a bad entry',
    [{ provider: 'x' }, ...DECLARED],
    ['p/cheap', 'd/one'],
    ['a/top', 'd/one'],
    false,
  ],
  ['[]', [], ['p/cheap'], ['a/top'], false],
  ['absent', undefined, ['p/cheap'], PARENT, false],
  ['null', null, ['p/cheap'], PARENT, false],
  ['a number', 42, ['p/cheap'], PARENT, true],
  ['no usable entry', [{ provider: 'x' }, 7], ['p/cheap'], PARENT, true],
];

describe.each(CELLS)('fallback_providers is %s', (_name, fallback_providers, pinned, unpinned, warns) => {
  test('pinned by the dispatch', () => {
    const child = childOf(configure({ fallback_providers }), { pin: PIN });
    expect(child).toMatchObject({ routes: pinned, pinnedBy: 'dispatch' });
    expect(child.warnings.length > 0).toBe(warns);
  });

  test('pinned by the delegation section', () => {
    expect(childOf(configure({ ...PIN, fallback_providers }))).toMatchObject({
      routes: pinned,
      pinnedBy: 'delegation',
    });
  });

  test('not pinned', () => {
    const child = childOf(configure({ fallback_providers }), { pin: { provider: ' ', model: '' } });
    expect(child.routes).toEqual(unpinned);
    expect(child.pinnedBy).toBeUndefined();
    expect(child.warnings.length > 0).toBe(warns);
  });

  test("a role's chain serves an unpinned child, and never replaces a pin", () => {
    const fallbacks = configure({ fallback_providers });
    expect(childOf(fallbacks, { role: 'reviewer' })).toMatchObject({
      routes: ['r/one', 'r/two'],
      reason: 'role-chain',
    });
    expect(childOf(fallbacks, { role: 'reviewer', pin: PIN }).routes).toEqual(pinned);
  });

  test('a hermes file gives the same', () => {
    const declared =
      fallback_providers === undefined ? '' : `fallback_providers: ${JSON.stringify(fallback_providers)}`;
    const hermes = (provider, model) =>
      createFallbacks({
        logger: {},
        ...parse(`
model: { provider: a, default: top }
fallback_providers:
  - provider: b
    model: backup
delegation:
  max_iterations: 50
  provider: "${provider}"
  model: "${model}"
  base_url: ""
  ${declared}
`),
      });
    expect(childOf(hermes('p', 'cheap')).routes).toEqual(pinned);
    expect(childOf(hermes('', '')).routes).toEqual(unpinned);
  });
});

test('each outcome has its reason', () => {
  const reason = (fallback_providers, pin) => childOf(configure({ fallback_providers }), { pin }).reason;
  expect([reason(DECLARED), reason([]), reason(null, PIN), reason(null)]).toEqual([
    'declared-fallbacks',
    'declared-none',
    'pin-only',
    'parent-chain',
  ]);
});

describe('partial pins', () => {
  const privateFirst = {
    provider: 'a',
    model: 'top',
    baseUrl: 'http://127.0.0.1:1/v1',
    keyEnv: 'PRIVATE_KEY',
  };
  const entriesFor = (pin) =>
    childOf(
      configure(undefined, {
        chains: [{ id: 'Auto', entries: [privateFirst, 'b/backup'] }],
        roles: undefined,
      }),
      { pin },
    ).chain.entries;

  test("a model alone is a pin, on the parent's endpoint and key", () => {
    expect(entriesFor({ model: 'small' })).toEqual([{ ...privateFirst, model: 'small' }]);
  });

  test('a base URL alone is a pin, and inherits no key', () => {
    const baseUrl = 'http://127.0.0.1:2/v1';
    expect(entriesFor({ baseUrl })).toEqual([{ provider: 'a', model: 'top', baseUrl }]);
  });

  test("a provider alone takes the parent's model and nothing else", () => {
    expect(entriesFor({ provider: 'p' })).toEqual([{ provider: 'p', model: 'top' }]);
  });

  test("the dispatch's pin replaces the section's whole", () => {
    expect(childOf(configure(PIN), { pin: { model: 'small' } }).routes).toEqual(['a/small']);
  });

  test('a pin must be one model', () => {
    expect(() => childOf(configure(), { pin: { provider: 'FallbacksChain', model: 'Auto' } })).toThrow(
      /cannot be a pin/,
    );
  });
});

describe("delegation's pin on a chain", () => {
  const pinnedTo = (model) => configure({ provider: 'FallbacksChain', model, fallback_providers: ['f/one'] });

  test("gives children and their children that chain, and gives way to a dispatch's pin", () => {
    const fallbacks = pinnedTo('Review');
    const child = childOf(fallbacks);
    const expected = { routes: ['r/one', 'r/two'], reason: 'pinned-chain', pinnedBy: 'delegation' };
    expect([child, childOf(fallbacks, { parent: child.chain })]).toMatchObject([expected, expected]);
    expect(childOf(pinnedTo('Auto'), { role: 'reviewer' }).routes).toEqual(PARENT);
    expect(childOf(fallbacks, { pin: { model: 'small' } }).routes).toEqual(['a/small', 'f/one']);
  });

  test('works through a library host', () => {
    const providers = Object.fromEntries(
      [...'abfr'].map((name) => [
        name,
        createOpenAI({ apiKey: 'unused', baseURL: `http://${name}.invalid` }),
      ]),
    );
    const chains = fallbackChains(pinnedTo('Review'), providers);
    expect(chains.delegate({ parent: chains('Auto') }).routes).toEqual(['r/one', 'r/two']);
  });

  test.each([
    ['Reveiw', 'did you mean "Review"'],
    [undefined, 'is missing'],
  ])('that is %s gets a warning at load, and starts no child', (model, warning) => {
    const fallbacks = pinnedTo(model);
    expect(fallbacks.config.warnings).toEqual([expect.stringContaining(warning)]);
    expect(() => childOf(fallbacks)).toThrow('which is not declared');
  });
});

test("a role's own entries go on to the chain that its fallback names", () => {
  const withFallback = (fallback) =>
    configure(undefined, { roles: [{ id: 'own', chain: ['o/one'], fallback }] });
  const routes = (fallback) => childOf(withFallback(fallback), { role: 'own' }).routes.join(' ');
  expect([undefined, 'Inherit-Root', 'NONE', 'Review', 'FallbacksChain/Review'].map(routes)).toEqual([
    'o/one a/top b/backup',
    'o/one a/top b/backup',
    'o/one',
    'o/one r/one r/two',
    'o/one r/one r/two',
  ]);
  expect(() => withFallback('Reveiw')).toThrow('fallback: unknown chain "Reveiw"; did you mean "Review"');
});

test('an empty parent chain leaves a full pin and declared fallbacks usable', () => {
  const parent = { id: 'Empty', entries: [], timeSlots: [] };
  expect(childOf(configure(), { parent }).routes).toEqual([]);
  expect(childOf(configure(), { parent, pin: PIN }).routes).toEqual(['p/cheap']);
  expect(childOf(configure({ fallback_providers: DECLARED }), { parent }).routes).toEqual(['d/one']);
  expect(() => childOf(configure(), { parent, pin: { model: 'small' } })).toThrow(/names no provider/);
});

test('child chains are trimmed, de-duplicated and have their wildcards filled in', () => {
  const fallback_providers = [' P/cheap ', 'w/*', 'd/one', { provider: 'd', model: 'one' }];
  expect(childOf(configure({ fallback_providers }), { pin: PIN }).routes).toEqual([
    'p/cheap',
    'w/cheap',
    'd/one',
  ]);
});

test('an inherited chain keeps its slots, and a pin is completed from the slot in force', () => {
  const timeSlots = [{ kind: 'custom', name: 'day', start: '9:00', end: '17:00', chain: ['s/day'] }];
  const fallbacks = configure(undefined, {
    tz: 'UTC',
    chains: [{ id: 'Auto', entries: PARENT, timeSlots }],
    roles: undefined,
  });
  expect(childOf(fallbacks, { now: MONDAY_NOON })).toMatchObject({
    routes: ['s/day'],
    chain: fallbacks.chain('Auto'),
  });
  expect(childOf(fallbacks, { now: MONDAY_NOON, pin: { model: 'small' } }).routes).toEqual(['s/small']);
});

test("a pinned child's descendants never get a route from the parent's chain or a role", async () => {
  const pin = fc.constantFrom(PIN, { model: 'small' }, { provider: 'q' }, { baseUrl: 'http://127.0.0.1:1' });
  const role = fc.constantFrom(undefined, 'reviewer', 'scout');
  const declared = fc.constantFrom(...CELLS.map((cell) => cell[1]), ['w/*']);
  const descendants = fc.array(fc.record({ pin: fc.option(pin, { nil: undefined }), role }), {
    maxLength: 5,
  });
  const property = fc.property(
    pin,
    fc.boolean(),
    role,
    declared,
    descendants,
    (pin, inSection, role, fallback_providers, line) => {
      const fallbacks = configure({ ...(inSection && pin), fallback_providers });
      let child = childOf(fallbacks, { role, pin: inSection ? undefined : pin });
      for (const dispatch of [{}, ...line]) {
        const head = child.chain.entries[0];
        for (const route of child.routes.slice(1)) expect(route).toMatch(/^[dw]\//);
        expect(head.provider).not.toMatch(/^[br]$/);
        child = childOf(fallbacks, { ...dispatch, parent: child.chain });
        expect(child.pinnedBy).toBeDefined();
        if (!dispatch.pin) expect(child.chain.entries[0]).toEqual(head);
      }
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 300 });
});
