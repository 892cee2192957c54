import { attemptsOf } from 'fallchain';
import { fallbackClient } from 'fallchain/openai';
import { answer, httpError, overloaded } from 'fallchain/testing';
import { InternalServerError, toFile } from 'openai';
import { expect, it, vi } from 'vitest';
import { clientOf, failureOf, fallbacksOf, messages, mockFetch, model, setUp, textOf } from './support.ts';

const ask = (client, name, body = {}) => client.chat.completions.create({ model: name, messages, ...body });

/** Providers that answer any endpoint, and the requests that they got. */
function anyEndpoint(options?) {
  const seen = [];
  const fetch = async (url, init) => {
    const isList = init.method === 'GET';
    const named = isList ? undefined : (init.body.get?.('model') ?? JSON.parse(init.body).model);
    seen.push([url, named]);
    return Response.json({ data: isList ? [{ id: 'one' }] : [], has_more: isList && !url.includes('after') });
  };
  vi.stubGlobal('fetch', fetch);
  return {
    seen,
    client: fallbackClient(fallbacksOf(['a/A']), { a: clientOf('a'), b: clientOf('b') }, options),
  };
}

it('provider/model goes to that provider, with its own retries and no fallback', async () => {
  const { client, mock, fallbacks } = setUp({ 'org/A': overloaded({ retryAfterMs: 1 }) });
  const error = await failureOf(ask(client, 'a/org/A'));
  expect(error).toBeInstanceOf(InternalServerError);
  expect([mock.count('org/A'), mock.count(), attemptsOf(error), fallbacks.status()]).toEqual([3, 3, [], []]);
  await failureOf(ask(client.withOptions({ maxRetries: 0 }), 'a/org/A'));
  expect(mock.count()).toBe(4);
});

it('a direct call keeps the helpers', async () => {
  const { client } = setUp();
  expect(await textOf(await ask(client, 'b/B', { stream: true }))).toBe('Answer from B.');
  expect(await (await ask(client, 'b/B').asResponse()).json()).toMatchObject({ model: 'B' });
  const { data, response } = await client.responses.parse({ model: 'b/B', input: 'Hi' }).withResponse();
  expect([data.output_text, response.status]).toEqual(['Answer from B.', 200]);
});

it('bare names and other endpoints go to the default provider, or the one that the model names', async () => {
  const { client, seen } = anyEndpoint({ defaultProvider: 'b' });
  await ask(client, 'org/M');
  await client.embeddings.create({ model: 'a/E', input: 'x' });
  await client.audio.transcriptions.create({ model: 'a/W', file: await toFile(Buffer.from('x'), 'x.mp3') });
  const files = await Array.fromAsync(client.files.list());
  expect([files.length, ...seen]).toEqual([
    2,
    ['https://b.test/v1/chat/completions', 'org/M'],
    ['https://a.test/v1/embeddings', 'E'],
    ['https://a.test/v1/audio/transcriptions', 'W'],
    ['https://b.test/v1/files', undefined],
    ['https://b.test/v1/files?after=one', undefined],
  ]);
});

it('without a default provider they fail clearly, as does a chain on another endpoint', async () => {
  const { client, seen } = anyEndpoint();
  for (const call of [() => ask(client, 'M'), () => client.models.list(), () => client.files.retrieve('f')]) {
    await expect(call()).rejects.toThrow(/defaultProvider.*a, b/);
  }
  await expect(client.moderations.create({ model, input: 'x' })).rejects.toThrow('/moderations');
  expect(seen).toEqual([]);
});

it.each([
  [{ a: {} }, {}, 'must be an OpenAI client'],
  [{ a: async () => clientOf('a') }, {}, 'must be an OpenAI client'],
  [{ a: () => clientOf('a') }, { defaultProvider: 'z' }, '"z"'],
  [{ a: () => clientOf('a') }, { trustedProviders: ['z'] }, '"z"'],
  [{ a: () => clientOf('a') }, { retries: 2 }, 'no option "retries"'],
  [{}, {}, 'no provider is named "a"'],
])('bad arguments fail at start-up: %#', (providers, options, message) => {
  expect(() => fallbackClient(fallbacksOf(['a/A']), providers, options)).toThrow(message);
});

it('a function provider is asked once for each model', async () => {
  mockFetch();
  const make = vi.fn(() => clientOf('a'));
  const client = fallbackClient(fallbacksOf(['a/A']), { a: make });
  for (const name of [model, model, 'a/M', 'a/M']) await ask(client, name);
  expect(make.mock.calls.map(([name]) => name)).toEqual(['A', 'M']);
});

it("a reload changes the config's providers, and one that cannot be bound changes nothing", async () => {
  const mock = mockFetch();
  const at = (host, entries = ['p/A']) =>
    fallbacksOf(entries, { providers: { p: { baseUrl: `https://${host}` } } });
  const fallbacks = at('one.test');
  const client = fallbackClient(fallbacks);
  for (const next of [at('one.test'), at('two.test'), at('three.test', ['p/A', 'nowhere/B'])]) {
    fallbacks.replaceConfig(next.config);
    await ask(client, model);
    await ask(client, `p/M${mock.count()}`);
  }
  const hosts = mock.requests().map(({ url }) => new URL(url).host.split('.')[0]);
  expect(hosts).toEqual(['one', 'one', 'two', 'two', 'two', 'two']);
});

it("an entry's options reach that route alone and cannot raise the caller's limit", async () => {
  const options = { top_p: 0.5, max_completion_tokens: 900, stream: true, headers: { 'x-route': 'a' } };
  const entries = [{ provider: 'a', model: 'A', options }, 'b/B'];
  const { client, mock } = setUp({ A: overloaded() }, { entries });
  await client.chat.completions.create(Object.freeze({ model, messages, max_tokens: 100 }));
  expect(mock.requests().map(({ body, headers }) => [body, headers['x-route']])).toEqual([
    [{ model: 'A', messages, top_p: 0.5, max_completion_tokens: 100 }, 'a'],
    [{ model: 'B', messages, max_tokens: 100 }, undefined],
  ]);
});

it('a refused effort is lowered on Responses, keeping the rest of `reasoning`', async () => {
  const message =
    "Unsupported value: 'reasoning.effort' does not support 'xhigh'. Supported values are: low, medium.";
  const { client, mock } = setUp({ A: [httpError(400, { message }), answer()] });
  await client.responses.create({ model, input: 'Hi', reasoning: { effort: 'xhigh', summary: 'auto' } });
  expect(mock.requests('A')[1].body.reasoning).toEqual({ effort: 'medium', summary: 'auto' });
});
