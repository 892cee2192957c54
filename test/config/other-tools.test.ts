import { describe, expect, test } from 'vitest';
import { DSH_RULES } from '../../adapters/dsh/rules.ts';
import { parseConfig } from '../../src/config/index.ts';
import { fileRefusalOf, load, names, refusalOf, withEntries } from './support.ts';

describe('dsh-llm-fallbacks', () => {
  const old = {
    enabled: true,
    rootChain: ['a/b', 'c/d'],
    timeSlots: [{ kind: 'preset', preset: 'glm-peak', days: [], chain: ['e/f'] }],
    roles: {
      list: [
        { id: 'own', persona: '', chain: ['x/y', 'c/d'], permissions: { allow: [] } },
        { id: 'alone', chain: ['x/y'], fallback: 'none' },
        { id: 'plain', chain: [] },
      ],
      rules: [],
    },
  };

  test('rootChain is Auto, which follows a role’s own entries', () => {
    const { chains, roles, warnings } = parseConfig({ fallbacks: old }, { host: DSH_RULES });
    expect(chains).toMatchObject([{ id: 'Auto', timeSlots: [{ preset: 'glm-peak' }] }]);
    expect(roles.map((role) => role.chain && names(role.chain.entries))).toEqual([
      ['x/y', 'c/d', 'a/b'],
      ['x/y'],
      undefined,
    ]);
    expect(names(roles[0].chain.timeSlots[0].chain)).toEqual(['x/y', 'c/d', 'e/f', 'a/b']);
    expect(roles[1].chain.timeSlots).toEqual([]);
    expect(warnings).toEqual([]);
  });

  test('enabled: false leaves no chain, not even a role’s', () => {
    const { chains, roles } = parseConfig({ ...old, enabled: 'false' });
    expect([...chains, ...roles.flatMap((role) => role.chain ?? [])]).toEqual([]);
  });

  test('retired keys share one warning', () => {
    const { warnings } = parseConfig({
      roles: { rules: [{ role: 'r' }] },
      roleAutoMatch: true,
      alwaysModeRetryCap: 5,
    });
    expect(warnings).toEqual([
      expect.stringMatching(/roles\.rules.*Execute as.*roleAutoMatch.*alwaysModeRetryCap.*retries/),
    ]);
  });

  test('a declared Auto wins over rootChain', () => {
    const { chains, warnings } = parseConfig({ rootChain: ['old/m'], ...withEntries('new/m') });
    expect(chains.map((chain) => names(chain.entries))).toEqual([['new/m']]);
    expect(warnings).toEqual([expect.stringContaining('rootChain: is ignored')]);
  });

  test('roles that would multiply Auto without bound are refused', () => {
    const many = (make) => Array.from({ length: 500 }, (_, index) => make(index));
    const input = {
      rootChain: many((n) => `a/m${n}`),
      roles: many((n) => ({ id: `r${n}`, chain: ['x/y'] })),
    };
    expect(refusalOf(input).message).toContain('multiply');
  });
});

describe('hermes', () => {
  const file = `
_config_version: 30
fallback_model: { provider: last, model: m }
model: { provider: first, default: org/m, base_url: '', context_length: 9000 }
fallback_providers:
  - { provider: custom, model: 4.10, base_url: 'http://localhost:1/v1', api_key: '\${LOCAL_KEY}', api_mode: any, free: true }
  - { provider: '', model: '' }
  - { provider: First, model: org/m }
providers:
  first: { request_timeout_seconds: 30 }
  lab: { name: Lab, api: 'http://localhost:2/v1', key_env: LAB_KEY, models: [a] }
fallback: { min_switch_reset_seconds: 10 }
delegation: { model: small, provider: '', max_iterations: 50, toolsets: [web] }
toolsets: [cli]
timezone: ''
terminal: { backend: local, cwd: !env HOME }
`;

  test('a whole settings file loads', async () => {
    const { chains, providers, delegation, warnings } = await load(file);
    expect(chains[0].id).toBe('Auto');
    expect(chains[0].entries).toEqual([
      { provider: 'first', model: 'org/m', contextWindow: 9000 },
      { provider: 'custom', model: '4.10', baseUrl: 'http://localhost:1/v1', keyEnv: 'LOCAL_KEY' },
      { provider: 'last', model: 'm' },
    ]);
    expect(providers).toEqual({ lab: { baseUrl: 'http://localhost:2/v1', keyEnv: 'LAB_KEY' } });
    expect(delegation).toEqual({ pin: { model: 'small' }, fallbackProviders: 'absent' });
    expect(warnings).toEqual([]);
  });

  test('a slip of one of our keys is still caught', async () => {
    expect((await fileRefusalOf(`${file}cooldownms: 5`)).problems).toMatchObject([
      { path: ['cooldownms'], line: 17 },
    ]);
  });

  test.each([
    [{ provider: 'auto', default: 'org/m', base_url: 'https://openrouter.ai/api/v1' }, 'openrouter/org/m'],
    [{ default: 'm', base_url: 'http://localhost:1' }, 'custom/m'],
    [{ provider: 'p', model: 'm' }, 'p/m'],
    ['p/m', 'p/m'],
  ])('the model %j is %s', (model, route) => {
    expect(names(parseConfig({ model }).chains[0].entries)).toEqual([route]);
  });

  test("a provider's usual URL leaves it its key, and any other URL without a key gets a warning", () => {
    const read = (base_url, rest?) =>
      parseConfig({ model: { provider: 'auto', default: 'm', base_url, ...rest } });
    const usual = 'https://openrouter.ai/api/v1';
    expect(read(usual).chains[0].entries).toEqual([{ provider: 'openrouter', model: 'm' }]);
    expect(read(usual, { key_env: 'K' }).chains[0].entries[0].baseUrl).toBe(usual);
    expect(read(usual, { provider: 'openai' }).chains[0].entries[0].baseUrl).toBe(usual);
    expect(read('https://lab.example/v1').warnings).toEqual([expect.stringContaining('add key_env')]);
    expect(read('http://localhost:1/v1').warnings).toEqual([]);
  });

  test("another library's word for a URL is not ignored", () => {
    const entry = { provider: 'openai', model: 'm', api_base: 'http://localhost:1/v1' };
    for (const input of [withEntries(entry), { fallback_providers: [entry] }, { delegation: entry }])
      expect(refusalOf(input).message).toContain('api_base: unknown key; did you mean "baseUrl"?');
  });

  test('backups indented under model are read, and a pin there is refused by name', () => {
    const model = { provider: 'a', default: 'm', fallback_providers: [{ provider: 'b', model: 'm' }] };
    expect(names(parseConfig({ model }).chains[0].entries)).toEqual(['a/m', 'b/m']);
    expect(refusalOf({ model: { ...model, delegation: { model: 'n' } } }).message).toContain(
      'model.delegation',
    );
  });

  test.each(['My Lab', 'my-lab', 'custom:my-lab'])(
    'the provider %s is found in custom_providers',
    (provider) => {
      const { providers } = parseConfig({
        custom_providers: [{ name: 'My Lab', base_url: 'http://localhost:2/v1', key_env: 'LAB' }],
        fallback_providers: [{ provider, model: 'm' }],
      });
      expect(providers[provider]).toEqual({ baseUrl: 'http://localhost:2/v1', keyEnv: 'LAB' });
    },
  );

  test('a custom route takes the key of the endpoint with its URL, and of no other', () => {
    const at = (port) => ({ provider: 'custom', model: 'm', base_url: `http://localhost:${port}` });
    const custom_providers = [{ name: 'lab', base_url: at(1).base_url, api_key: 'k' }];
    const { entries } = parseConfig({ custom_providers, fallback_providers: [at(1), at(2)] }).chains[0];
    expect(entries.map(({ apiKey }) => apiKey)).toEqual(['k', undefined]);
  });

  test('context_length is the window, and an odd one only gets a warning', () => {
    const read = (context_length) =>
      parseConfig({ fallback_model: { provider: 'a', model: 'm', context_length } });
    expect(read(8192).chains[0].entries[0].contextWindow).toBe(8192);
    expect(read('256K').warnings).toEqual([expect.stringContaining('context_length')]);
  });

  test('blank defaults make no chain, and half an entry is refused', () => {
    expect(parseConfig({ model: '', providers: {}, fallback_providers: [] }).chains).toEqual([]);
    expect(refusalOf({ model: 'm' }).message).toContain('model.provider');
    expect(refusalOf({ fallback_model: { provider: 'p' } }).problems[0].path).toEqual([
      'fallback_model',
      'model',
    ]);
  });
});
