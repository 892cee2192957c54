import { createFallbacks } from 'fallchain';
import { fallbackChains, withFallbacks } from 'fallchain/ai-sdk';
import { overloaded } from 'fallchain/testing';
import { describe, expect, test } from 'vitest';
import { ask, rig } from './support.ts';

const withEntries = (entries, rest = {}) => createFallbacks({ chains: [{ id: 'Auto', entries }], ...rest });

test("a gateway's own key header stays off a backup at another origin", async () => {
  const { mock, chat, withBackup } = rig({ primary: overloaded() });
  const secrets = {
    'x-rapidapi-key': 'secret',
    'x-functions-key': 'secret',
    'x-iap-jwt-assertion': 'secret',
  };
  await ask(withBackup(chat('primary', { baseURL: 'http://gateway.invalid/v1' })), {
    headers: { ...secrets, 'Idempotency-Key': '1' },
  });
  const [primary, backup] = mock.requests();
  expect(primary.headers).toMatchObject(secrets);
  expect(Object.values(backup.headers)).not.toContain('secret');
  expect(backup.headers['idempotency-key']).toBe('1');
});

test("a misspelt credentialProvider does not spend the operator's key", async () => {
  const { mock, chat } = rig();
  const chains = fallbackChains(withEntries(['a/m'], { credentialProvider: 'A' }), {
    a: (model) => chat(model),
  });
  const error = await ask(chains('Auto'), { headers: { authorization: 'Bearer tenant' } });
  expect([error.code, mock.count()]).toEqual(['AMBIGUOUS_CREDENTIALS', 0]);
});

test("a provider's key from outside the environment does not follow an entry's baseUrl", () => {
  const { chat } = rig();
  const a = (model, { baseUrl }) => chat(model, baseUrl && { baseURL: baseUrl });
  const entries = ['a/m', { provider: 'a', model: 'm', baseUrl: 'http://other.invalid/v1' }];
  for (const order of [entries, entries.toReversed()])
    expect(() => fallbackChains(withEntries(order), { a })).toThrow('would send its own key');
});

test('a key pasted into keyEnv is not repeated', () => {
  const fallbacks = withEntries([{ provider: 'a', model: 'm', keyEnv: 'gsk_Pasted1' }]);
  expect(() => fallbackChains(fallbacks, { a: rig().chat })).toThrow(/^a\/m: its keyEnv names no variable/);
});

test("a model-only pin does not move a tenant's child onto the operator's key", () => {
  const { chat } = rig();
  const chains = fallbackChains(createFallbacks({ delegation: { model: 'cheap' } }), {
    a: (model) => chat(model),
  });
  expect(() => chains.delegate({ parent: chat('m', { apiKey: 'tenant' }) })).toThrow('has another key');
  expect(chains.delegate({ parent: chat('m') }).routes).toEqual(['a/cheap']);
});

test.each([{ provider: 'typo' }, { fallback_providers: ['typo/*'] }])(
  'an unknown provider in the delegation %j fails at start-up',
  (delegation) => {
    expect(() => fallbackChains(createFallbacks({ delegation }), {})).toThrow('no provider is named "typo"');
  },
);

test("a tenant's key is used on its provider's one entry, even if that has a URL and key of its own", async () => {
  const { mock, chat } = rig();
  const own = { provider: 'a', model: 'm', baseUrl: `${mock.url}/v1`, apiKey: 'operator' };
  const a = (model, { baseUrl, apiKey }) =>
    chat(model, { baseURL: baseUrl ?? 'http://usual.invalid/v1', apiKey });
  const call = (entries) =>
    ask(fallbackChains(withEntries(entries, { credentialProvider: 'a' }), { a })('Auto'), {
      headers: { authorization: 'Bearer tenant' },
    });
  await call([own]);
  expect(mock.requests().map(({ headers }) => headers.authorization)).toEqual(['Bearer tenant']);
  expect([(await call([own, 'a/other'])).code, mock.count()]).toEqual(['AMBIGUOUS_CREDENTIALS', 1]);
});

describe("a tenant's key and headers stay with the route that they were written for", () => {
  const headers = { authorization: 'Bearer tenant', 'x-portkey-config': 'secret' };
  const third = { provider: 'a', model: 'x', baseUrl: 'http://third.invalid/v1', apiKey: 'third' };
  const sentTo = (mock, model) =>
    mock.requests(model).map(({ headers: sent }) => [sent.authorization, sent['x-portkey-config']]);
  const chainsOf = ({ mock, chat }, chain) =>
    fallbackChains(
      createFallbacks({ chains: [{ id: 'Auto', ...chain }], credentialProvider: 'a', logger: {} }),
      {
        a: (model, { baseUrl = `${mock.url}/v1`, apiKey = 'operator' }) =>
          chat(model, { baseURL: baseUrl, apiKey }),
      },
    );

  test('under a time slot or a pin with a URL of its own', async () => {
    const own = rig();
    const allDay = [
      ['00:00', '12:00'],
      ['12:00', '00:00'],
    ].map(([start, end]) => ({ start, end, tz: 'UTC', chain: [third] }));
    await ask(chainsOf(own, { entries: ['a/m'], timeSlots: allDay })('Auto'), { headers });
    const chains = chainsOf(own, { entries: ['a/m'] });
    await ask(chains.delegate({ parent: chains('Auto'), pin: third }).model, { headers });
    expect(sentTo(own.mock, 'x')).toEqual(Array(2).fill(['Bearer third', undefined]));
  });

  test('in a child of an inline chain', async () => {
    const own = rig({ primary: overloaded() });
    const parent = withFallbacks(
      own.chat('primary'),
      [own.chat('x', { baseURL: third.baseUrl, apiKey: 'third' })],
      { logger: {} },
    );
    await ask(chainsOf(own, { entries: ['a/m'] }).delegate({ parent }).model, { headers });
    expect([sentTo(own.mock, 'primary'), sentTo(own.mock, 'x')]).toEqual([
      [['Bearer tenant', 'secret']],
      [['Bearer third', undefined]],
    ]);
  });

  test("where the entry's own options hold a key", async () => {
    const own = rig();
    const model = withFallbacks(
      { model: own.chat('m'), options: { headers: { Authorization: 'Bearer entry' } } },
      [],
    );
    await ask(model, { headers });
    await ask(model);
    expect(sentTo(own.mock, 'm').map(([key]) => key)).toEqual(['Bearer tenant', 'Bearer entry']);
  });
});
