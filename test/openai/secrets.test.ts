import { inspect } from 'node:util';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { attemptsOf } from 'fallchain';
import { callOptions, fallbackClient } from 'fallchain/openai';
import { otelTelemetry } from 'fallchain/otel';
import { badKey, cut, overloaded, quotaExceeded } from 'fallchain/testing';
import * as fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import {
  clientOf,
  failureOf,
  fallbacksOf,
  messages,
  mockFetch,
  model,
  setUp,
  textOf,
  trail,
} from './support.ts';

const SECRET = 'planted7Secret9Value';
const holds = (value) => inspect(value, { depth: null, maxStringLength: null }).includes(SECRET);
const reached = (mock) =>
  mock.requests().map(({ model, url, headers, rawBody }) => [model, holds([url, headers, rawBody])]);
const ask = (client, body = {}, options?) =>
  client.chat.completions.create({ model, messages, ...body }, options);
const KEPT_FROM_B = [
  ['A', true],
  ['B', false],
];

describe('a per-call header or query parameter', () => {
  it.each([
    { headers: { Authentication: SECRET } },
    { headers: { 'X-AuthToken': SECRET } },
    { headers: { 'x-portkey-config': SECRET } },
    { headers: { 'Helicone-Auth': SECRET } },
    { headers: { 'x-csrf-token': SECRET } },
    { query: { sig: SECRET } },
    { fetchOptions: { headers: { 'content-type': 'application/json', 'x-a': SECRET } } },
  ])("stays at the first entry's origin, and the backup answers: %j", async (options) => {
    const { client, mock } = setUp({ A: quotaExceeded() });
    expect((await ask(client, {}, options)).model).toBe('B');
    expect(reached(mock)).toEqual(KEPT_FROM_B);
  });

  it('goes on if it is harmless, shared, or the backup is at the same origin', async () => {
    const { client, mock } = setUp(
      { A: overloaded() },
      { entries: ['a/A', 'b/B'], config: { sharedHeaders: ['X-Team'] } },
    );
    await ask(client, {}, { headers: { traceparent: 't', 'x-team': 'x', 'x-other': 'o' } });
    expect(mock.requests('B')[0].headers).toMatchObject({ traceparent: 't', 'x-team': 'x' });
    expect(mock.requests('B')[0].headers['x-other']).toBeUndefined();
    const near = setUp({ A: overloaded() }, { entries: ['a/A', 'a/B'] });
    await ask(near.client, {}, { headers: { 'x-other': 'o' } });
    expect(near.mock.requests('B')[0].headers['x-other']).toBe('o');
  });

  it('that changes with each request does not split health', async () => {
    const { client, mock } = setUp({ A: quotaExceeded() });
    for (let n = 0; n < 20; n++) await ask(client, {}, { headers: { 'x-request-token': `t${n}` } });
    expect(mock.count('A')).toBe(1);
  });

  it('stays behind on a direct call to another provider, and its name is logged once', async () => {
    const info = vi.fn();
    const { client, mock } = setUp({}, { config: { credentialProvider: 'a', logger: { info } } });
    const options = { headers: { 'x-portkey-config': SECRET }, query: { sig: SECRET } };
    for (const name of ['a/A', 'b/B', 'b/B']) await ask(client, { model: name }, options);
    expect(reached(mock)).toEqual([...KEPT_FROM_B, ['B', false]]);
    expect(info.mock.calls.map(([line]) => /"(.*?)"/.exec(line)[1])).toEqual(['x-portkey-config', 'sig']);
  });

  it("that is a list's own filter is kept", async () => {
    const fetch = vi.fn(async () => Response.json({ data: [] }));
    const providers = { a: clientOf('a'), b: clientOf('b', { fetch }) };
    const client = fallbackClient(fallbacksOf(['a/A'], { credentialProvider: 'a' }), providers, {
      defaultProvider: 'b',
    });
    await client.files.list({ purpose: 'batch', key: SECRET });
    expect(String(fetch.mock.calls[0][0])).toBe('https://b.test/v1/files?purpose=batch');
  });
});

it("a tenant's key is used on an entry with its own endpoint and key", async () => {
  const entries = [{ provider: 'own', model: 'A', baseUrl: 'https://own.test/v1', apiKey: 'operator' }];
  const { client, mock } = setUp({}, { entries });
  await ask(
    client,
    {},
    callOptions({ credentialProvider: 'own', headers: { Authorization: 'Bearer tenant' } }),
  );
  expect(mock.requests().map(({ headers }) => headers.authorization)).toEqual(['Bearer tenant']);
});

it('a misspelt setting is refused', async () => {
  const { client, mock } = setUp();
  expect(() => callOptions({ scpoe: 'tenant' })).toThrow('"scpoe"');
  await expect(ask(client, {}, { fallchain: { scpoe: 'tenant' } })).rejects.toThrow('"scpoe"');
  expect(mock.count()).toBe(0);
});

describe('a credential in a body', () => {
  it.each([
    { api_key: SECRET },
    { awsSecretAccessKey: SECRET },
    { extra_headers: { 'x-a': SECRET } },
    { unheard_of: SECRET },
    { metadata: { team: 'a', openai_api_key: SECRET } },
  ])('is left out for another origin: %j', async (fields) => {
    const { client, mock } = setUp({ A: overloaded() });
    await ask(client, { ...fields, top_k: 5, thinking: { type: 'enabled' } });
    expect(reached(mock)).toEqual(KEPT_FROM_B);
    expect(mock.requests('B')[0].body).toMatchObject({ top_k: 5, thinking: { type: 'enabled' }, messages });
  });

  it("that a data source needs skips other origins, but not the origin's other models", async () => {
    const { client, mock } = setUp({ A: overloaded() }, { entries: ['a/A', 'b/B', 'a/C'] });
    const parameters = { index_name: 'docs', authentication: { type: 'api_key', key: SECRET } };
    await ask(client, { data_sources: [{ type: 'azure_search', parameters }] });
    expect(reached(mock)).toEqual([
      ['A', true],
      ['C', true],
    ]);
  });

  const mcp = (fields) => ({
    type: 'mcp',
    server_label: 'mail',
    server_url: 'https://mail.test/mcp',
    ...fields,
  });

  it.each([
    [{ tools: [mcp({})] }, ['A', 'B']],
    [{ tools: [mcp({ headers: { 'x-a': SECRET } })] }, ['A']],
    [{ tools: [mcp({ authorization: SECRET })] }, ['A']],
    [{ tools: [mcp({ server_url: `https://mail.test/mcp?k=${SECRET}` })] }, ['A']],
    [
      { input: [{ type: 'additional_tools', role: 'developer', tools: [mcp({ authorization: SECRET })] }] },
      ['A'],
    ],
    [
      {
        tools: [
          { type: 'function', name: 'login', parameters: { properties: { password: { type: 'string' } } } },
        ],
      },
      ['A', 'B'],
    ],
  ])('that a tool needs keeps the call from a backup that could run it: %j', async (fields, asked) => {
    const mock = mockFetch({ A: overloaded(), B: overloaded() });
    const b = clientOf('b', { baseURL: 'https://mock.openai.azure.com/openai/v1' });
    const client = fallbackClient(fallbacksOf(['a/A', 'b/B']), { a: clientOf('a'), b });
    await failureOf(client.responses.create({ model, input: 'Hi', ...fields }));
    expect(mock.requests().map((request) => request.model)).toEqual(asked);
  });

  it("that is one tenant's bad key benches the route for nobody else", async () => {
    const { client } = setUp({ A: ({ body }) => (body.api_key === 'bad' ? badKey() : 'Fine.') });
    expect(trail(await ask(client, { api_key: 'bad' }))).toEqual(['a/A AUTH', 'b/B ok']);
    expect(trail(await ask(client, { api_key: 'good' }))).toEqual(['a/A ok']);
  });
});

it('a secret under any name reaches no other origin, log, event or span', async () => {
  const word = fc.oneof(
    fc.stringMatching(/^[a-z]{2,8}$/),
    fc.constantFrom('key', 'token', 'auth', 'api', 'id', 'trace', 'config', 'session'),
  );
  const name = fc.array(word, { minLength: 1, maxLength: 3 }).map((words) => ['q', ...words]);
  const places = {
    header: (words) => ({ options: { headers: { [words.join('-')]: SECRET } } }),
    query: (words) => ({ options: { query: { [words.join('_')]: SECRET } } }),
    field: (words) => ({ body: { [words.join('_')]: SECRET } }),
    nested: (words) => ({ body: { extension: [{ [words.join('_')]: SECRET }] } }),
  };
  const calls = {
    chat: (client, body, options) => ask(client, body, options),
    stream: (client, body, options) => ask(client, { ...body, stream: true }, options).then(textOf),
    responses: (client, body, options) => client.responses.create({ model, input: 'Hi', ...body }, options),
    images: (client, body, options) => client.images.generate({ model, prompt: 'Hi', ...body }, options),
  };
  const faults = [
    overloaded({ message: `Down for ${SECRET}` }),
    badKey({ message: SECRET }),
    cut('text', { pauseMs: 1 }),
  ];
  const pick = (record) => fc.constantFrom(...Object.values(record));
  const property = fc.asyncProperty(
    name,
    pick(places),
    pick(calls),
    pick(faults),
    async (words, place, call, A) => {
      const seen = [];
      const note = (...values) => seen.push(values, { ...values[0] });
      const spans = new InMemorySpanExporter();
      const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] });
      const logger = { debug: note, info: note, warn: note, error: note };
      const { client, mock } = setUp(
        { A },
        { config: { logger, onSwitch: note, telemetry: otelTelemetry({ tracerProvider }) } },
      );
      const { body, options } = place(words);
      const outcome = await call(client, body, callOptions({ ...options, credentialProvider: 'a' })).catch(
        (error) => error,
      );
      const traced = spans
        .getFinishedSpans()
        .map(({ name, attributes, events, status }) => [name, attributes, events, status]);
      expect(reached(mock).filter(([, has]) => has)[0]).toEqual(['A', true]);
      expect(holds([mock.requests('B'), seen, traced, attemptsOf(outcome)])).toBe(false);
    },
  );
  await fc.assert(property, { seed: 12, numRuns: process.env.FALLCHAIN_FULL ? 150 : 20 });
});

const login = { type: 'object', properties: { password: { type: 'string' }, key: { type: 'string' } } };

async function sentToBackup(fields) {
  const { client, mock } = setUp({ A: overloaded() });
  await client.chat.completions.create({ model, messages, ...fields }).catch(() => {});
  return mock.requests('B')[0]?.body;
}

it.each([
  { reasoning: { effort: 'high', max_tokens: 2000, exclude: false }, top_k: 40, min_p: 0.1 },
  { user: 'user-8f14e45fceea167a5a36dedd4bea2543', user_id: 'customer-12345678' },
  { provider: { order: ['deepinfra-turbo-fp8', 'google-vertex/us-east5'], sort: 'price' } },
  { models: ['claude-sonnet-4-5-20250929', 'meta-llama/llama-3.3-70b-instruct'], route: 'fallback' },
  { chat_template_kwargs: { enable_thinking: false, think_token: '<think>', notes: [{ key: 'a' }] } },
  { search_domain_filter: ['docs.python3.org', '-w3schools.com'] },
  { search_parameters: { from_date: '2026-01-01T00:00:00Z', sources: [{ x_handles: ['formula1_news'] }] } },
  { anthropic_beta: ['context-1m-2025-08-07'], anthropic_version: 'bedrock-2023-05-31' },
  { lora_adapter: 'sql-tuned-v2-final', stop_token_ids: [1, 2], skip_special_tokens: false },
  { nvext: { guided_json: login }, format: login, extra_body: { response_schema: login } },
  { retrieval: { filters: [{ key: 'language', value: 'no' }], since: '2026-03-01T10:00:00+01:00' } },
  { decoding: { end_token: '<|im_end|>', mask_token: '[MASK]' } },
  { image_url: 'https://pictures.test/fjord.png?width=300', style: 'watercolour-3d-v2' },
  { plugins: [{ id: 'web', max_results: 3 }], transforms: ['middle-out'], usage: { include: true } },
])('ordinary fields reach a backup at another origin: %j', async (fields) => {
  expect(await sentToBackup(fields)).toEqual({ model: 'B', messages, ...fields });
});

it.each([
  { provider: { order: ['a'], byok: 'planted-4f9c2a7d1e' } },
  { provider: { credentials: { azure: 'planted' } } },
  { fallbacks: [{ model: 'other', api_key: 'planted' }] },
  { models: ['https://me:planted@host.test/model'] },
  { version: 'planted0123456789abcdefghijkl' },
  { access_token: '["planted"]' },
  { vault: 'hvs.planted7x9.abc' },
])('a secret among them does not: %j', async (fields) => {
  expect(JSON.stringify((await sentToBackup(fields)) ?? {})).not.toContain('planted');
});
