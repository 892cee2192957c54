import { attemptsOf } from 'fallchain';
import { answer, httpError, overloaded } from 'fallchain/testing';
import * as fc from 'fast-check';
import { APIError } from 'openai';
import { expect, it } from 'vitest';
import { failureOf, messages, model, setUp, sse, textOf } from './support.ts';

const ok = (options) => httpError(200, options);
const chunk = (delta, finish_reason = null, index = 0) => ({ choices: [{ index, delta, finish_reason }] });
const codes = (value) => attemptsOf(value).map(({ code }) => code ?? 'ok');
const chat = (step, body = {}) =>
  setUp({ A: step }, { config: { resume: false } }).client.chat.completions.create({
    model,
    messages,
    ...body,
  });
const respond = (step, body = {}) =>
  setUp({ A: step }, { config: { resume: false } }).client.responses.create({ model, input: 'Hi', ...body });

it.each([
  { reasoning: 'Hmm.' },
  { reasoning_content: 'Hmm.' },
  { refusal: 'No.' },
  { audio: { id: 'audio1', data: 'AAAA' } },
  { function_call: { name: 'look' } },
])('%o is output', async (content) => {
  const plain = await chat(ok({ body: { choices: [{ message: content, finish_reason: 'stop' }] } }));
  const stream = await chat(ok(sse(chunk(content))), { stream: true });
  expect([codes(plain), codes(await failureOf(textOf(stream)))]).toEqual([['ok'], ['TRANSPORT']]);
});

it.each([
  [{ error: { code: 'insufficient_quota', message: 'No credit is left.' } }, 'QUOTA'],
  [{ error: 'Something broke.' }, 'SERVER'],
  ['<html><body>Sign in to this network</body></html>', 'TRANSPORT'],
  ['', 'TRANSPORT'],
])('a 200 whose body is %o switches, on both APIs, plain and streamed', async (body, code) => {
  for (const create of [chat, respond]) {
    for (const stream of [false, true])
      expect(codes(await create(ok({ body }), { stream }))).toEqual([code, 'ok']);
  }
});

it('a real stream under the wrong content type is served', async () => {
  const { body } = sse(chunk({ content: 'Hi' }), chunk({}, 'stop'));
  const stream = await chat(ok({ body, headers: { 'content-type': 'application/json' } }), { stream: true });
  expect([await textOf(stream), codes(stream)]).toEqual(['Hi', ['ok']]);
});

it.each(['error', 'insufficient_system_resource'])(
  'the finish reason %s is no whole answer',
  async (reason) => {
    const body = { choices: [{ message: { content: 'Ha' }, finish_reason: reason }] };
    expect(codes(await chat(ok({ body })))).toEqual(['SERVER', 'ok']);
    const stream = await chat(ok(sse(chunk({ content: 'Ha' }), chunk({}, reason))), { stream: true });
    expect(await failureOf(textOf(stream))).toBeInstanceOf(APIError);
  },
);

it('with several choices, a stream is whole only when all have finished', async () => {
  const chunks = [chunk({ content: 'a' }), chunk({ content: 'b' }, null, 1), chunk({}, 'stop')];
  const read = async (...all) => textOf(await chat(ok(sse(...all)), { stream: true, n: 2 }));
  await expect(read(...chunks)).rejects.toMatchObject({ code: 'TRANSPORT' });
  expect(await read(...chunks, chunk({}, 'stop', 1), { choices: [] })).toBe('ab');
});

it('response.failed switches before output and throws after it', async () => {
  const response = { status: 'failed', output: [], error: { code: 'server_error', message: 'It broke.' } };
  const failed = { type: 'response.failed', response };
  expect(codes(await respond(ok({ body: response })))).toEqual(['SERVER', 'ok']);
  expect(await textOf(await respond(ok(sse(failed)), { stream: true }))).toBe('Answer from B.');
  const stream = await respond(ok(sse({ type: 'response.output_text.delta', delta: 'Ha' }, failed)), {
    stream: true,
  });
  const error = await failureOf(textOf(stream));
  expect([error.constructor, error.code, codes(error)]).toEqual([APIError, 'server_error', ['SERVER']]);
});

it('a queued background response is an answer', async () => {
  const body = { object: 'response', status: 'queued', output: [] };
  expect(codes(await respond(ok({ body }), { background: true }))).toEqual(['ok']);
  const queued = ok(sse({ type: 'response.queued', response: body }));
  expect(codes(await respond(queued, { background: true, stream: true }))).toEqual(['ok']);
});

it("a chain's stream has the chunks that the serving provider's own has, stamps aside", async () => {
  const shape = fc.record({
    text: fc.string({ minLength: 1 }),
    reasoning: fc.string(),
    chunks: fc.integer({ min: 1, max: 9 }),
    toolCalls: fc.constantFrom([], [{ name: 'look', id: 'call1' }]),
  });
  const property = fc.asyncProperty(shape, fc.boolean(), async (options, isChat) => {
    const { client } = setUp({ A: overloaded(), B: answer(options) });
    const read = async (name) => {
      const stream = await (isChat
        ? client.chat.completions.create({ model: name, messages, stream: true })
        : client.responses.create({ model: name, input: 'Hi', stream: true }));
      const varying = /mock\d+|"created(_at)?":\d+|~fallchain-\w+|,"fallchain":"\w+"/g;
      return JSON.stringify(await Array.fromAsync(stream)).replace(varying, '');
    };
    expect(await read(model)).toBe(await read('b/B'));
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});
