import { createFallbacks } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import { answer, httpError, overloaded } from 'fallchain/testing';
import { AzureOpenAI } from 'openai';
import { expect, it, vi } from 'vitest';
import { clientOf, failureOf, fallbacksOf, mockFetch, model, setUp, trail } from './support.ts';

const embed = (client, body = {}) => client.embeddings.create({ model, input: 'Hi', ...body });
const entry = (provider, name, settings = {}) => ({ provider, model: name, ...settings });
/** Both providers serve the model `E`, so the script tells them apart by host. */
const byHost = (a, b = answer()) => ({ E: ({ url }) => (url.includes('a.test') ? a : b) });

function bind(chain) {
  const azure = new AzureOpenAI({
    endpoint: 'https://mock.openai.azure.com',
    apiKey: 'key',
    apiVersion: 'v',
  });
  const fallbacks = createFallbacks({ chains: [{ id: 'Auto', ...chain }], logger: {} });
  return () => fallbackClient(fallbacks, { a: clientOf('a'), b: clientOf('b'), azure });
}

it.each([
  [['a/embed-1', 'b/embed-2'], 'different models'],
  [[{ pool: ['a/embed-1', 'b/embed-2'] }], 'different models'],
  [['a/embed-1', 'b/*', 'a/embed-2'], 'different models'],
  [['a/embed-1', entry('b', 'embed-1', { options: { dimensions: 4 } })], 'size options'],
  [['a/embed-1', 'azure/embed-1'], "deployment's name"],
  [
    [entry('a', 'x', { vectorSpace: 'one' }), entry('b', 'x', { vectorSpace: 'two' })],
    'different vector spaces',
  ],
  [[entry('a', 'x', { vectorSpace: 'one' }), 'b/y'], 'different models'],
])('%j is refused at start-up', (entries, reason) => {
  expect(bind({ entries })).toThrow(reason);
});

it('so is a time slot with another model', () => {
  const timeSlots = [
    { kind: 'custom', name: 'night', start: '01:00', end: '02:00', tz: 'UTC', chain: ['b/embed-2'] },
  ];
  expect(bind({ entries: ['a/embed-1'], timeSlots })).toThrow('different models');
});

it.each([
  [['a/embed-1', 'b/*']],
  [['azure/embed-1']],
  [[entry('a', 'embed-1', { vectorSpace: 'one' }), entry('azure', 'east', { vectorSpace: 'one' })]],
])('%j is accepted', (entries) => {
  expect(bind({ entries })).not.toThrow();
});

it('a chain whose names do not show its purpose is refused at its first call for embeddings', async () => {
  const { client, mock } = setUp({}, { entries: ['a/bge-m3', 'b/e5-large'] });
  await expect(embed(client)).rejects.toMatchObject({ code: 'INVALID_CONFIG' });
  expect(mock.count()).toBe(0);
});

it('a reload can change the providers but not the model', async () => {
  const error = vi.fn();
  const mock = mockFetch();
  const fallbacks = fallbacksOf(['a/embed-1'], { logger: { error } });
  const client = fallbackClient(fallbacks, { a: clientOf('a'), b: clientOf('b') });
  for (const entries of [['a/embed-2'], ['b/embed-1'], ['b/embed-1', 'a/embed-2']]) {
    fallbacks.replaceConfig(fallbacksOf(entries).config);
    await embed(client);
    await embed(client);
  }
  expect([...new Set(mock.requests().map(({ url, model }) => `${new URL(url).host} ${model}`))]).toEqual([
    'a.test embed-1',
    'b.test embed-1',
  ]);
  expect(error).toHaveBeenCalledTimes(2);
});

it.each([undefined, 'float'])(
  'a vector of another length never reaches the caller (format %s)',
  async (encoding_format) => {
    const { client, mock } = setUp({}, { entries: ['a/E', 'b/E'] });
    expect((await embed(client)).data[0].embedding).toHaveLength(8);
    mock.script(byHost(answer({ dimensions: 7 })));
    expect(trail(await embed(client, { encoding_format }))).toEqual(['a/E INVALID_OUTPUT', 'b/E ok']);
    mock.script(byHost(answer({ dimensions: 7 }), answer({ dimensions: 9 })));
    expect((await failureOf(embed(client, { encoding_format }))).code).toBe('INVALID_OUTPUT');
    mock.script(byHost(overloaded(), answer({ dimensions: 9 })));
    await failureOf(embed(client, { encoding_format }));
  },
);

it('a call may ask for another length', async () => {
  const { client } = setUp({}, { entries: ['a/E', 'b/E'] });
  await embed(client);
  expect(trail(await embed(client, { dimensions: 4 }))).toEqual(['a/E ok']);
});

it('fewer vectors than inputs is no answer', async () => {
  const one = httpError(200, { body: { data: [{ embedding: [1, 2] }] } });
  const { client } = setUp(byHost(one), { entries: ['a/E', 'b/E'] });
  expect(trail(await embed(client, { input: ['a', 'b'] }))).toEqual(['a/E INVALID_OUTPUT', 'b/E ok']);
});

it('a backup that ignores the length asked for does not set the length for the chain', async () => {
  const { client, mock } = setUp(byHost(overloaded(), answer({ dimensions: 9 })), {
    entries: ['a/E', 'b/E'],
  });
  expect(trail(await failureOf(embed(client, { dimensions: 4 })))).toEqual([
    'a/E SERVER',
    'b/E INVALID_OUTPUT',
  ]);
  mock.script(byHost(answer()));
  expect((await embed(client, { dimensions: 4 })).data[0].embedding).toHaveLength(4);
});
