import { createAzure } from '@ai-sdk/azure';
import { createCohere } from '@ai-sdk/cohere';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import {
  APICallError,
  createProviderRegistry,
  customProvider,
  embed,
  embedMany,
  generateImage,
  generateSpeech,
  generateText,
  rerank,
  transcribe,
} from 'ai';
import { MockEmbeddingModelV3, MockEmbeddingModelV4, MockImageModelV4 } from 'ai/test';
import { attemptsOf, createFallbacks, servedBy } from 'fallchain';
import { fallbackChains, withFallbacks } from 'fallchain/ai-sdk';
import {
  answer,
  badKey,
  contentFilter,
  createMockProvider,
  overloaded,
  rateLimit,
  reset,
  stall,
} from 'fallchain/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

globalThis.AI_SDK_LOG_WARNINGS = false;

const quiet = { logger: {} };
const openaiModel = (kind) => (settings) => createOpenAI(settings)[`${kind}Model`];

const KINDS = {
  embedding: { build: openaiModel('embedding'), run: embed, input: { value: 'Hello.' } },
  reranking: {
    build: (settings) => createCohere(settings).rerankingModel,
    run: rerank,
    input: { query: 'cat', documents: ['a dog', 'a cat'] },
  },
  image: { build: openaiModel('image'), run: generateImage, input: { prompt: 'A cat.' } },
  speech: { build: openaiModel('speech'), run: generateSpeech, input: { text: 'Hello.' } },
  transcription: {
    build: openaiModel('transcription'),
    run: transcribe,
    input: { audio: new Uint8Array(9) },
  },
};

/** One account of a provider, with a mock of its own behind it. */
function account(name, step = answer(), modelId = 'model') {
  const mock = createMockProvider({ [modelId]: step });
  return { mock, settings: { baseURL: `https://${name}.test/v1`, apiKey: `key-${name}`, fetch: mock.fetch } };
}

async function onFakeTimers(call) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const result = call();
  await vi.advanceTimersByTimeAsync(1000);
  return result;
}

describe.each(Object.entries(KINDS))('%s', (kind, { build, run, input }) => {
  function rig(steps, options = {}) {
    const accounts = steps.map((step, at) => account('abc'[at], step));
    const [primary, ...backups] = accounts.map(({ settings }) => build(settings)('model'));
    const model = withFallbacks(primary, backups, { ...quiet, ...options });
    const call = (settings = {}) => run({ model, ...input, maxRetries: 0, ...settings });
    return { accounts, primary, model, call, counts: () => accounts.map(({ mock }) => mock.count()) };
  }
  const codesOf = (result) => attemptsOf(result).map(({ code }) => code);

  test("a healthy primary gets the bare model's request, and lends the chain its name", async () => {
    const { accounts, primary, model, call, counts } = rig([answer(), answer()]);
    const headers = { 'x-team': 'red' };
    await call({ model: primary, headers });
    expect(codesOf(await call({ headers }))).toEqual([undefined]);
    const [bare, chained] = accounts[0].mock
      .requests()
      .map(({ url, body, headers }) => [url, JSON.stringify(body), headers['x-team']]);
    expect(chained).toEqual(bare);
    expect([counts(), model.provider, model.modelId]).toEqual([[2, 0], primary.provider, 'model']);
  });

  test.each([
    ['SERVER', overloaded()],
    ['TRANSPORT', reset()],
    ['RATE_LIMIT', rateLimit()],
  ])('%s switches', async (code, step) => {
    expect(codesOf(await rig([step, answer()]).call())).toEqual([code, undefined]);
  });

  test('servedBy reads the result', async () => {
    const served = servedBy(await rig([overloaded(), answer()]).call());
    expect(served).toMatchObject({
      chain: 'inline',
      route: expect.stringMatching(/\/model$/),
      attempts: [{ code: 'SERVER' }, {}],
    });
  });

  test('a bad key benches its route', async () => {
    const { call, counts } = rig([badKey(), answer()]);
    for (let calls = 0; calls < 3; calls++) await call();
    expect(counts()).toEqual([1, 3]);
  });

  test("a filter stays put, and when all fail the caller gets a provider's own error", async () => {
    const filtered = rig([contentFilter({ message: 'It was flagged by our content policy.' }), answer()]);
    await expect(filtered.call()).rejects.toThrow(/content policy/);
    expect(filtered.counts()).toEqual([1, 0]);
    const error = await rig([overloaded(), overloaded()])
      .call()
      .catch((thrown) => thrown);
    expect([APICallError.isInstance(error), attemptsOf(error).length]).toEqual([true, 2]);
  });

  test("the caller's abort ends the call, and no other route is tried", async () => {
    const { accounts, call, counts } = rig([stall(), answer()]);
    const controller = new AbortController();
    accounts[0].mock.nextRequest().then(() => controller.abort());
    await expect(call({ abortSignal: controller.signal })).rejects.toThrow(/abort/i);
    expect(counts()).toEqual([1, 0]);
  });

  test('a time limit switches', async () => {
    const slow = rig([stall(), answer()], { firstOutputTimeoutMs: 300 });
    expect(codesOf(await onFakeTimers(slow.call))).toEqual(['TIMEOUT', undefined]);
  });

  test('a slow call is duplicated only if it is an embedding or a reranking', async () => {
    const { call, counts } = rig([answer({ delayMs: 150 }), answer()], { hedgeAfterMs: 10 });
    await onFakeTimers(call);
    expect(counts()).toEqual([1, kind === 'embedding' || kind === 'reranking' ? 1 : 0]);
  });

  test('per-call headers stay at the origin of the primary', async () => {
    const { accounts, call } = rig([overloaded(), answer()]);
    await call({ headers: { authorization: 'Bearer secret', 'x-odd': 'secret' } });
    const leaks = accounts.map(({ mock }) => JSON.stringify(mock.requests()[0].headers).includes('secret'));
    expect(leaks).toEqual([true, false]);
  });

  test('a pool shares the load', async () => {
    const accounts = [account('a'), account('b')];
    const model = withFallbacks(
      { pool: accounts.map(({ settings }) => build(settings)('model')) },
      [],
      quiet,
    );
    for (let calls = 0; calls < 24; calls++) await run({ model, ...input });
    expect(Math.min(...accounts.map(({ mock }) => mock.count()))).toBeGreaterThan(2);
  });

  test('a named chain serves it, through a registry too, beside a language chain', async () => {
    const provider = ({ settings }) => (kind === 'reranking' ? createCohere : createOpenAI)(settings);
    const chains = fallbackChains(
      createFallbacks({
        ...quiet,
        chains: [
          { id: 'Auto', entries: ['a/chat'] },
          { id: 'Other', entries: ['a/model', 'b/model'] },
        ],
      }),
      { a: provider(account('a', overloaded())), b: provider(account('b')) },
    );
    const model = createProviderRegistry({ chains })[`${kind}Model`]('chains:Other');
    expect(codesOf(await run({ model, ...input }))).toEqual(['SERVER', undefined]);
  });

  test('a member of any other kind fails at start-up', () => {
    const { settings } = account('a');
    const others = Object.values(KINDS).filter((other) => other.build !== build);
    for (const other of [
      createOpenAI(settings)('model'),
      ...others.map((each) => each.build(settings)('model')),
    ])
      expect(() => withFallbacks(build(settings)('model'), [other])).toThrow(
        new RegExp(`where an? ${kind} model is needed`),
      );
  });
});

const embedder = (name, step, modelId = 'model') =>
  createOpenAI(account(name, step, modelId).settings).embedding(modelId);

test('vectors of different models, sizes or deployments do not mix, short of a vectorSpace', () => {
  const deployed = (name) => createAzure(account(name).settings).embedding('model');
  const sized = { model: embedder('b'), options: { providerOptions: { openai: { dimensions: 4 } } } };
  expect(() => withFallbacks(embedder('a'), [embedder('b', answer(), 'other')])).toThrow(
    /are different models/,
  );
  expect(() => withFallbacks(embedder('a'), [sized])).toThrow(/different size options/);
  expect(() => withFallbacks(deployed('a'), [deployed('b')])).toThrow(/a deployment's name/);
  const inSpace = (name) => ({ model: deployed(name), vectorSpace: 'docs' });
  expect(withFallbacks(inSpace('a'), [inSpace('b')]).modelId).toBe('model');
});

test("a vector of another length than the chain's first is a failure", async () => {
  const members = [embedder('b', answer({ dimensions: 4 })), embedder('c')];
  const model = withFallbacks(embedder('a', [answer(), overloaded()]), members, quiet);
  await embed({ model, value: 'One.' });
  const result = await embed({ model, value: 'Two.' });
  expect(attemptsOf(result).map(({ code }) => code)).toEqual(['SERVER', 'INVALID_OUTPUT', undefined]);
  expect(result.embedding).toHaveLength(8);
});

test("if no route has a vector of the chain's length, the call fails", async () => {
  const model = withFallbacks(embedder('a', [answer(), answer({ dimensions: 4 })]), [], quiet);
  await embed({ model, value: 'One.' });
  await expect(embed({ model, value: 'Two.' })).rejects.toThrow(/a vector of 4 numbers/);
});

test.each([
  [{ openai: { dimensions: 4 } }, 'down'],
  [{ house: { dimensions: 4 } }, 'down'],
  [{ openai: { dimensions: 4 }, house: { dimensions: 4 } }, 4],
  [{ openai: { user: 'ann' } }, 8],
])(
  'with the options %j, a backup answers only in the size that the primary would',
  async (providerOptions, expected) => {
    const primary = createOpenAI(account('a', overloaded({ message: 'down' })).settings).embedding('model');
    const backup = createOpenAICompatible({ name: 'house', ...account('b').settings }).embeddingModel(
      'model',
    );
    const model = withFallbacks(primary, [backup], quiet);
    const call = embed({ model, value: 'Hello.', providerOptions, maxRetries: 0 });
    expect(
      await call.then(
        ({ embedding }) => embedding.length,
        ({ message }) => message,
      ),
    ).toBe(expected);
  },
);

test("batches respect each member's limit, and the vectors keep their order", async () => {
  const primary = new MockEmbeddingModelV4({
    maxEmbeddingsPerCall: 5,
    doEmbed: () => Promise.reject(Object.assign(new Error('Down.'), { statusCode: 503 })),
  });
  const backup = new MockEmbeddingModelV3({
    maxEmbeddingsPerCall: 2,
    doEmbed: async ({ values }) => ({
      embeddings: values.map((value) => [+value]),
      usage: { tokens: values.length },
      warnings: [],
    }),
  });
  const values = [...'1234567'];
  const { embeddings, usage } = await embedMany({ model: withFallbacks(primary, [backup], quiet), values });
  expect([embeddings.join(''), usage.tokens]).toEqual(['1234567', 7]);
  expect(primary.doEmbedCalls[0].values).toHaveLength(5);
  expect(backup.doEmbedCalls.map((call) => call.values.length)).toEqual([2, 2, 1, 2]);
});

test('a backup that makes fewer images at once still gives all that were asked for', async () => {
  const primary = createOpenAI(account('a', overloaded(), 'dall-e-2').settings).image('dall-e-2');
  const { mock, settings } = account('b', answer(), 'dall-e-3');
  const model = withFallbacks(primary, [createOpenAI(settings).image('dall-e-3')], quiet);
  expect((await generateImage({ model, prompt: 'A cat.', n: 3 })).images).toHaveLength(3);
  expect(mock.requests().map(({ body }) => body.n)).toEqual([1, 1, 1]);
});

test('an image that moderation withheld is not asked of the backup', async () => {
  const doGenerate = async () => ({ images: [], isRetryable: false, warnings: [], response: {} });
  const { mock, settings } = account('b');
  const model = withFallbacks(
    new MockImageModelV4({ doGenerate }),
    [createOpenAI(settings).image('model')],
    quiet,
  );
  await expect(generateImage({ model, prompt: 'A cat.' })).rejects.toThrow(/No image/);
  expect(mock.count()).toBe(0);
});

test("an id names a model of the default provider, of the other members' kind", async () => {
  const languageModels = { 'x/down': createOpenAI(account('a', overloaded()).settings).chat('model') };
  vi.stubGlobal(
    'AI_SDK_DEFAULT_PROVIDER',
    customProvider({ languageModels, embeddingModels: { 'x/up': embedder('b') } }),
  );
  onTestFinished(() => void vi.unstubAllGlobals());
  const model = withFallbacks('x/down', [createOpenAI(account('b').settings).chat('model')], quiet);
  expect((await generateText({ model, prompt: 'Hello.' })).text).toBe('Answer from model.');
  const vectors = withFallbacks(embedder('a', overloaded()), [{ model: 'x/up', id: 'spare' }], quiet);
  expect((await embed({ model: vectors, value: 'One.' })).embedding).toHaveLength(8);
});

test('a provider function is told the kind, and one that gives another kind fails when the model is asked for', () => {
  const provider = createOpenAI(account('a').settings);
  const fallbacks = createFallbacks({ chains: [{ id: 'Vectors', entries: ['a/model'] }] });
  const byKind = fallbackChains(fallbacks, { a: (model, _route, kind) => provider[`${kind}Model`](model) });
  expect(byKind.embeddingModel('Vectors').modelId).toBe('Vectors');
  const fixed = fallbackChains(fallbacks, { a: (model) => provider.embedding(model) });
  expect(fixed.embeddingModel('Vectors').modelId).toBe('Vectors');
  expect(() => fixed('Vectors')).toThrow('a/model is an embedding model, where a language model is needed.');
});

test.each([
  [{ pool: [] }, /at least one member/],
  [{ pool: [{ pool: [embedder('b')] }] }, /cannot hold another pool/],
  [{ pool: [{ model: embedder('b'), weight: 0 }] }, /weight/],
  [{ model: embedder('b'), weight: 2 }, /only a member of a pool/],
  [{ pool: embedder('b') }, /A pool is written/],
  [{ pool: [embedder('b')], weight: 2 }, /Settings go on its members/],
  ['', /found the string ""/],
])('bad member %# names its cause', (member, message) => {
  expect(() => withFallbacks(embedder('a'), [member])).toThrow(message);
});
