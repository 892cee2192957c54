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

const entries = ['A', 'B'].map((name) => ({ provider: name.toLowerCase(), model: name, vectorSpace: 'one' }));
const texts = (count) => Array.from({ length: count }, (_, n) => `text ${n}`);
const sizes = (mock, name) => mock.requests(name).map(({ body }) => body.input.length);
const taking = (limit, status, message) => (request) =>
  request.body.input.length > limit ? httpError(status, { message }) : answer();

it('more than 2,048 inputs are split, and come back as one answer', async () => {
  const { client, mock } = setUp(
    { A: answer({ dimensions: 1, usage: { input: 7, output: 0 } }) },
    { entries },
  );
  const { data, usage } = await client.embeddings.create({ model, input: texts(2050) });
  expect([sizes(mock, 'A'), usage.prompt_tokens]).toEqual([[2048, 2], 14]);
  expect(data.map(({ index }) => index)).toEqual([...data.keys()]);
});

it.each([
  [32, 413, 'batch size 100 > maximum allowed batch size 32'],
  [10, 400, 'The batch size is invalid; it should not be larger than 10.'],
  [16, 400, 'Too many inputs. The max number of inputs is 16.'],
  [64, 422, 'List should have at most 64 items'],
  [30, 400, 'Requested 412000 tokens, max 300000 tokens per request'],
  [60, 413, 'Payload too large'],
])('a backup that takes %i at a time gives every vector in its place (%i %s)', async (limit, ...refusal) => {
  const { client, mock } = setUp({ A: overloaded(), B: taking(limit, ...refusal) }, { entries });
  const result = await client.embeddings.create({ model, input: texts(100) });
  expect(trail(result)).toEqual(['a/A SERVER', 'b/B ok']);
  expect(sizes(mock, 'B').filter((size) => size > limit).length).toBeLessThan(3);
  mock.script({ B: answer() });
  expect(result.data).toEqual(
    (await clientOf('b').embeddings.create({ model: 'B', input: texts(100) })).data,
  );
});

it('if a later batch fails, all the vectors come from the next route', async () => {
  const { client, mock } = setUp({ A: [httpError(413), answer(), overloaded()] }, { entries });
  const { data } = await client.embeddings.create({ model, input: texts(4) });
  expect([sizes(mock, 'A'), sizes(mock, 'B'), data.length]).toEqual([[4, 2, 2], [4], 4]);
});

it('other refusals, and the tokens of one text, are not split', async () => {
  const A = httpError(400, { message: 'Input 3 is empty.' });
  const { client, mock } = setUp({ A, B: A }, { entries });
  await failureOf(client.embeddings.create({ model, input: texts(8) }));
  await failureOf(client.embeddings.create({ model, input: Array(3000).fill(7) }));
  expect(sizes(mock, 'A')).toEqual([8, 3000]);
});
