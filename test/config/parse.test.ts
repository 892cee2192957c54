import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import { DSH_RULES } from '../../adapters/dsh/rules.ts';
import {
  type ConfigInput,
  DEFAULT_POLICY,
  parseConfig,
  parsePolicy,
  parseRouteSettings,
} from '../../src/config/index.ts';
import { names, refusalOf, withEntries } from './support.ts';

const withSlot = (slot) => ({
  tz: 'UTC',
  chains: [{ id: 'Auto', entries: ['a/b'], timeSlots: [{ chain: ['c/d'], ...slot }] }],
});

test('keys read alike at the top and under fallbacks', () => {
  const keys = {
    chains: [
      {
        id: 'Auto',
        label: 'Main',
        entries: ['a/org/b', 'c/*', { provider: 'd', model: 'e', contextWindow: 8 }],
      },
    ],
    roles: { list: [{ id: 'reviewer', persona: 'Reviews', chain: 'Auto' }] },
    providers: { d: { baseUrl: 'http://localhost:1/v1', keyEnv: 'D_KEY' } },
  } as const satisfies ConfigInput;
  const config = parseConfig(keys);
  expect(parseConfig({ fallbacks: keys, 'llm-pi-ai': { providers: {} } })).toEqual(config);
  expect(config.chains[0].entries).toEqual([
    { provider: 'a', model: 'org/b' },
    { provider: 'c', model: '*' },
    { provider: 'd', model: 'e', contextWindow: 8 },
  ]);
  expect(config.roles[0].chain).toBe(config.chains[0]);
  expect(config.providers).toEqual(keys.providers);
  expect(config.warnings).toEqual([]);
});

describe('policy', () => {
  test('each host has its own defaults', () => {
    expect(parseConfig({})).toEqual({
      chains: [],
      roles: [],
      providers: {},
      policy: DEFAULT_POLICY,
      warnings: [],
    });
    expect(parseConfig(null, { host: DSH_RULES })).toMatchObject({
      tz: 'Asia/Shanghai',
      policy: { ...DEFAULT_POLICY, requireOfficialTail: true },
    });
  });

  test('a cooldown means timer recovery unless another is named', () => {
    expect(parsePolicy({}).recovery).toBe('adaptive');
    expect(parsePolicy({ cooldownMs: 0 })).toMatchObject({ recovery: 'timer', cooldownMs: 0 });
    expect(parsePolicy({ cooldownMs: 5, recovery: 'adaptive' }).recovery).toBe('adaptive');
  });

  test.each([
    ['triggerCodes', 'all', ['ALL']],
    ['triggerCodes', [' auth', 'rate-limit', 'AUTH', 'http_402'], ['AUTH', 'RATE_LIMIT', 'HTTP_402']],
    ['triggerCodes', 'auth, quota', ['AUTH', 'QUOTA']],
    ['cooldownMs', ' 60_000 ', 60000],
    ['idleTimeoutMs', 'Off', false],
    ['idleTimeoutMs', 0, false],
    ['firstOutputTimeoutMs', '1500', 1500],
    ['recovery', 'Half_Open', 'half-open'],
    ['requireOfficialTail', 'yes', true],
    ['retries', null, 0],
  ])('%s: %j', (key, written, value) => {
    expect(parsePolicy({ [key]: written })[key]).toEqual(value);
  });

  test('inline forms refuse keys that are not theirs', () => {
    expect(refusalOf({ cooldown: 1 }, parsePolicy).message).toContain('did you mean "cooldownMs"');
    expect(refusalOf({ chains: [] }, parsePolicy).problems[0].path).toEqual(['chains']);
    expect(refusalOf({ contextwindow: 1 }, parseRouteSettings).message).toContain('"contextWindow"');
    expect(parseRouteSettings({ id: 2, idleTimeoutMs: 'off', options: undefined })).toStrictEqual({
      id: '2',
      idleTimeoutMs: false,
    });
  });
});

test.each([
  [{ chians: [] }, ['chians'], 'did you mean "chains"'],
  [{ cooldownms: 1 }, ['cooldownms'], 'did you mean "cooldownMs"'],
  [{ fallchain: withEntries('a/b') }, ['fallchain'], 'did you mean "fallbacks"'],
  [{ fallbacks: { colour: 1 } }, ['fallbacks', 'colour'], 'unknown key'],
  [{ fallbacks: withEntries('a/b'), cooldownMs: 1 }, ['cooldownMs'], 'belongs under'],
  [{ fallbacks: withEntries('a/b'), delegation: { model: 'm' } }, ['delegation'], 'belongs under'],
  [{ ...withEntries('a/b'), timeSlots: [{ preset: 'glm-peak', chain: 'a/c' }] }, ['timeSlots'], 'belongs to'],
  [{ chains: { Auto: ['a/b'] } }, ['chains'], 'must be a list'],
  [{ chains: [{ id: 'a' }, { id: ' a ' }] }, ['chains', 1, 'id'], 'duplicate'],
  [{ chains: { id: 'a', entries: 'gpt-5' } }, ['chains', 'entries'], 'provider/model'],
  [withEntries('a/b', 'a/b, c/d'), ['chains', 0, 'entries', 1], 'list item of its own'],
  [withEntries('a/gpt-*'), ['chains', 0, 'entries', 0], 'whole model name'],
  [withEntries('a/b\nc'), ['chains', 0, 'entries', 0], 'one line'],
  [withEntries({ provider: 'a' }), ['chains', 0, 'entries', 0, 'model'], 'is missing'],
  [
    withEntries({ provider: 'a', model: 'b', baseUrl: 'http://x', base_url: 'http://y' }),
    ['chains', 0, 'entries', 0, 'base_url'],
    'keep one',
  ],
  [{ roles: { list: [{ id: 'inherit' }] } }, ['roles', 'list', 0, 'id'], 'reserved'],
  [{ roles: [{ id: 'Code Review' }] }, ['roles', 0, 'id'], 'lower-case'],
  [{ roles: [{ id: 'r' }, { id: 'r' }] }, ['roles', 1, 'id'], 'duplicate'],
  [
    { ...withEntries('a/b'), roles: { list: { id: 'r', chain: 'auto' } } },
    ['roles', 'list', 'chain'],
    'did you mean "Auto"',
  ],
  [{ recovery: 'halfopn' }, ['recovery'], 'did you mean "half-open"'],
  [{ cooldownMs: '5 fortnights' }, ['cooldownMs'], 'milliseconds'],
  [{ idleTimeoutMs: 2 ** 31 }, ['idleTimeoutMs'], 'up to'],
  [{ retries: 1.5 }, ['retries'], 'whole number'],
  [{ tz: 'Europe/Berln' }, ['tz'], 'did you mean "Europe/Berlin"'],
  [{ tz: 'CST' }, ['tz'], 'IANA'],
  [{ providers: { a: { keyEnv: 'K' } } }, ['providers', 'a', 'baseUrl'], 'is missing'],
  [{ ...withSlot({ start: '1:00', end: '2:00' }), tz: null }, ['chains', 0, 'timeSlots', 0], 'time zone'],
  [withSlot({ start: '24:01', end: '2:00' }), ['chains', 0, 'timeSlots', 0, 'start'], 'time of day'],
  [withSlot({ start: 1320, end: '2:00' }), ['chains', 0, 'timeSlots', 0, 'start'], 'time of day'],
  [
    withSlot({ start: '1:00', end: '2:00', days: [1, 7] }),
    ['chains', 0, 'timeSlots', 0, 'days', 1],
    'Sunday',
  ],
  [withSlot({ preset: 'glm-peak', start: '1:00' }), ['chains', 0, 'timeSlots', 0, 'start'], 'fixed'],
])('refuses %j', (input, path, message) => {
  expect(refusalOf(input)).toMatchObject({
    code: 'INVALID_CONFIG',
    problems: [{ path, message: expect.stringContaining(message) }],
  });
});

test.each([
  [withEntries(), 'no entries'],
  [withEntries('a/*'), 'no earlier model'],
  [withEntries('FallbacksChain/Auto'), 'only other chains'],
  [withSlot({ start: '1:00', end: '1:00' }), 'never holds'],
  [{ triggerCodes: ['RATE_LIMT'] }, 'did you mean RATE_LIMIT'],
  [{ colour: 'red' }, 'unknown key'],
])('accepts %j with a warning', (input, warning) => {
  expect(parseConfig(input).warnings).toEqual([expect.stringContaining(warning)]);
});

test('a label is one line', () => {
  expect(parseConfig({ chains: [{ id: 'a', label: 'one\ntwo\u0000' }] }).chains[0].label).toBe('one two');
});

test('no error repeats a secret', () => {
  const secret = 'sk-SECRET';
  const entries = [
    `https://me:${secret}@host/v1`,
    { provider: 'a', model: 'b', baseUrl: `me:${secret}@host` },
    { provider: 'a', model: 'b', keyEnv: secret },
    { provider: 'a', model: 'b', apikey: secret },
    { provider: 'a', model: 'b', api_key: [secret] },
    { provider: 'a', model: 'b', [`api_key:${secret}`]: null },
  ];
  const error = refusalOf(withEntries(...entries));
  expect(error.problems).toHaveLength(entries.length);
  expect(inspect(error, { depth: null })).not.toContain('SECRET');
  expect(parseConfig({ delegation: { fallback_providers: entries } }).warnings.join()).not.toContain(
    'SECRET',
  );
});

test('keys such as __proto__ are harmless', () => {
  const bad = '"__proto__": {"polluted": 1, "retries": 5, "baseUrl": "http://x"}';
  const entry = `{${bad}, "provider": "a", "model": "b", "options": {"deep": {${bad}}}}`;
  const config = parseConfig(
    JSON.parse(`{${bad}, "providers": {${bad}}, "chains": [{"id": "__proto__", "entries": [${entry}]}]}`),
  );
  expect(JSON.stringify(config)).not.toContain('polluted');
  expect(config.policy.retries).toBe(0);
  expect(config.chains[0].entries[0].baseUrl).toBeUndefined();
  expect(config.providers.constructor).toBeUndefined();
  expect(names(config.chains[0].entries)).toEqual(['a/b']);
});

test('request options that hold themselves are refused', () => {
  const options: Record<string, unknown> = {};
  options.self = options;
  expect(refusalOf({ options }, parseRouteSettings).message).toContain('nested');
});
