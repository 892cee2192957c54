import { createOpenAI } from '@ai-sdk/openai';
import { generateText } from 'ai';
import { fallbackChains } from 'fallchain/ai-sdk';
import { callOptions, fallbackClient } from 'fallchain/openai';
import { overloaded, quotaExceeded } from 'fallchain/testing';
import OpenAI, { AzureOpenAI } from 'openai';
import { describe, expect, it, vi } from 'vitest';
import { clientOf, fallbacksOf, KEYS, messages, mockFetch, model, plantedIn, setUp } from './support.ts';

const ENVIRONMENT = {
  OPENAI_API_KEY: 'planted-env-key',
  OPENAI_ADMIN_KEY: 'planted-admin',
  OPENAI_ORG_ID: 'planted-org',
  OPENAI_PROJECT_ID: 'planted-project',
  OPENAI_CUSTOM_HEADERS: 'X-Team: planted-header',
};

function plantEnvironment() {
  const all = { ...ENVIRONMENT, OPENAI_WEBHOOK_SECRET: 'planted-hook', OWN_KEY: 'planted-own' };
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value);
}

const ask = (client, options?, name = model) =>
  client.chat.completions.create({ model: name, messages }, options);
const sent = (mock) =>
  mock.requests().map(({ url, headers }) => [new URL(url).host, ...plantedIn([url, headers])]);

describe('clients that fallchain builds', () => {
  it('take nothing from the environment or from another client', async () => {
    plantEnvironment();
    const mock = mockFetch({ A: overloaded() });
    const extras = { defaultHeaders: { 'x-a': 'planted-a-header' }, defaultQuery: { q: 'planted-a-query' } };
    const entries = [
      { provider: 'openai', model: 'A', baseUrl: 'https://one.test/v1' },
      { provider: 'openai', model: 'A', keyEnv: 'OWN_KEY' },
      { provider: 'unlisted', model: 'A', baseUrl: 'https://two.test/v1', keyEnv: 'OWN_KEY' },
      { provider: 'keyed', model: 'A', baseUrl: 'https://three.test/v1' },
      { provider: 'made', model: 'A', baseUrl: 'https://four.test/v1' },
      'keyless/A',
      'keyed/B',
    ];
    const providers = {
      keyless: { baseUrl: 'https://keyless.test/v1' },
      keyed: { baseUrl: 'https://keyed.test/v1', keyEnv: 'OWN_KEY' },
    };
    const given = { openai: new OpenAI({ baseURL: undefined, ...extras }), made: () => new OpenAI() };
    await ask(fallbackClient(fallbacksOf(entries, { providers }), given));
    expect(sent(mock)).toEqual([
      ['one.test'],
      ['api.openai.com', 'planted-own'],
      ['two.test', 'planted-own'],
      ['three.test'],
      ['four.test'],
      ['keyless.test'],
      ['keyed.test', 'planted-own'],
    ]);
  });

  it('fail at start-up without their key', () => {
    const providers = { keyed: { baseUrl: 'https://keyed.test/v1', keyEnv: 'NOT_SET_ANYWHERE' } };
    expect(() => fallbackClient(fallbacksOf(['keyed/A'], { providers }))).toThrow('NOT_SET_ANYWHERE');
  });

  it("speak Azure for an Azure provider, with the entry's key", async () => {
    plantEnvironment();
    const mock = mockFetch({ A: overloaded() });
    const azure = new AzureOpenAI({
      endpoint: 'https://mock.openai.azure.com',
      apiKey: KEYS.a,
      apiVersion: 'v',
    });
    await ask(
      fallbackClient(fallbacksOf(['azure/A', { provider: 'azure', model: 'B', keyEnv: 'OWN_KEY' }]), {
        azure,
      }),
    );
    expect(mock.requests().map(({ url, headers }) => [url.split('.com')[1], headers['api-key']])).toEqual([
      ['/openai/deployments/A/chat/completions?api-version=v', KEYS.a],
      ['/openai/deployments/B/chat/completions?api-version=v', 'planted-own'],
    ]);
  });
});

describe('a client with a custom base URL', () => {
  const bind = (provider, options?) => () => fallbackClient(fallbacksOf(['a/A']), { a: provider }, options);

  it.each(Object.entries(ENVIRONMENT))('is refused if it took %s, unless it is trusted', (name, value) => {
    vi.stubEnv(name, value);
    const make = () => clientOf('a', name === 'OPENAI_API_KEY' ? { apiKey: undefined } : {});
    for (const provider of [make(), make]) {
      expect(bind(provider)).toThrow(new RegExp(`^(?!.*planted).*${name}.*a\\.test.*trustedProviders`));
      expect(bind(provider, { trustedProviders: ['a'] })).not.toThrow();
    }
  });

  it('is accepted once it is built as the message says', async () => {
    plantEnvironment();
    const mock = mockFetch();
    const cured = {
      adminAPIKey: null,
      organization: null,
      project: null,
      defaultHeaders: { 'X-Team': null },
    };
    await ask(bind(clientOf('a', cured))());
    expect(sent(mock)).toEqual([['a.test', KEYS.a]]);
  });

  it.each([
    ['https://eu.api.openai.com/v1', true],
    ['https://mock.openai.azure.com/openai/v1', true],
    ['https://proxy.test/team/v1/', true],
    ['https://proxy.test/other/v1', false],
    ['http://api.openai.com/v1', false],
    ['https://api.openai.com.example.test/v1', false],
  ])('%s may have the key: %s', (baseURL, allowed) => {
    plantEnvironment();
    vi.stubEnv('OPENAI_BASE_URL', 'https://proxy.test/team/v1');
    const binding = expect(bind(new OpenAI({ baseURL })));
    (allowed ? binding.not : binding).toThrow('OPENAI_API_KEY');
  });

  it("is refused if a function ignores the entry's baseUrl or key", () => {
    vi.stubEnv('OPENAI_API_KEY', 'planted-env-key');
    const fallbacks = fallbacksOf([{ provider: 'a', model: 'A', baseUrl: 'https://own.test/v1' }]);
    expect(() => fallbackClient(fallbacks, { a: (_model, _route) => clientOf('a') })).toThrow('baseUrl');
    const keyless = (_model, { baseUrl }) => new OpenAI({ baseURL: baseUrl });
    expect(() => fallbackClient(fallbacks, { a: keyless })).toThrow('OPENAI_API_KEY');
  });
});

describe('the fallback client', () => {
  it('holds no key, and withOptions keeps it so', async () => {
    const { client, mock } = setUp({ A: overloaded() }, { config: { sharedHeaders: ['x-app'] } });
    plantEnvironment();
    const copy = client.withOptions({ timeout: 5000, defaultHeaders: { 'x-app': 'shop' } });
    expect(plantedIn([client, copy])).toEqual([]);
    await ask(copy);
    expect(sent(mock)).toEqual([
      ['a.test', KEYS.a],
      ['b.test', KEYS.b],
    ]);
    expect(mock.requests()[1].headers).toMatchObject({ 'x-app': 'shop', 'x-stainless-timeout': '5' });
    for (const name of ['apiKey', 'baseURL', 'organization']) {
      expect(() => client.withOptions({ [name]: 'x' })).toThrow(name);
    }
    expect(() => client.buildURL('/realtime', null)).toThrow('WebSockets');
  });

  it.each([
    { headers: { Authorization: 'Bearer planted-tenant' } },
    { headers: new Headers({ 'OpenAI-Organization': 'planted-tenant' }) },
    { headers: [['x-api-key', 'planted-tenant']] },
    { query: { 'api-key': 'planted-tenant' } },
    { query: { key: 'planted-tenant' } },
  ])('sends per-call credentials to their provider alone: %o', async (options) => {
    const { client, mock } = setUp({ A: overloaded() });
    await expect(ask(client, options)).rejects.toMatchObject({ code: 'AMBIGUOUS_CREDENTIALS' });
    const owned = callOptions({ ...options, credentialProvider: 'a' });
    await ask(client, owned);
    await ask(client, owned, 'b/B');
    await ask(client, options, 'b/B');
    expect(sent(mock).map((row) => row.includes('planted-tenant'))).toEqual([true, false, false, true]);
  });

  it('keeps health by per-call scope, which is never sent', async () => {
    const { client, mock, fallbacks } = setUp({ A: [quotaExceeded(), 'Fine.'] });
    await client.chat.completions.stream({ model, messages }, callOptions({ scope: 'tenant-1' })).done();
    expect((await ask(client, callOptions({ scope: 'tenant-1' }))).model).toBe('B');
    expect((await ask(client, callOptions({ scope: 'tenant-2' }))).model).toBe('A');
    expect(fallbacks.status('tenant-1')).toHaveLength(1);
    expect(JSON.stringify(mock.requests())).not.toContain('tenant-');
  });
});

it('shares health with the AI SDK, both ways, for the same endpoint and key only', async () => {
  const { client, mock, fallbacks } = setUp({ A: quotaExceeded() });
  const provider = (name, apiKey = KEYS[name]) =>
    createOpenAI({ baseURL: `https://${name}.test/v1`, apiKey });
  const viaSdk = (a) =>
    generateText({ model: fallbackChains(fallbacks, { a, b: provider('b') })('Auto'), prompt: 'Hi' });
  await ask(client);
  await viaSdk(provider('a'));
  fallbacks.reset();
  await viaSdk(provider('a'));
  await ask(client);
  await viaSdk(provider('a', 'another-key'));
  expect(
    mock
      .requests()
      .map((request) => request.model)
      .join(''),
  ).toBe('ABBABBAB');
});
