import { answer, httpError, overloaded } from 'fallchain/testing';
import { expect, it } from 'vitest';
import { clientOf, failureOf, model, setUp, trail } from './support.ts';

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
