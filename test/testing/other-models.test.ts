import { createCohere } from '@ai-sdk/cohere';
import { createOpenAI } from '@ai-sdk/openai';
import { embed, generateImage, generateSpeech, rerank, transcribe } from 'ai';
import { answer, createMockProvider, overloaded, stall, startMockProvider } from 'fallchain/testing';
import OpenAI from 'openai';
import { afterAll, describe, expect, it } from 'vitest';

const scripts = { down: overloaded({ message: 'Busy.' }), silent: stall(), short: answer({ dimensions: 3 }) };
const server = await startMockProvider(scripts);
afterAll(() => server.close());

describe.each([
  ['a socket', server],
  ['memory', createMockProvider(scripts)],
])('other kinds of model, over %s', (_, mock) => {
  const settings = { apiKey: 'test-key', baseURL: `${mock.url}/v1`, fetch: mock.fetch };
  const openai = createOpenAI(settings);
  const client = new OpenAI(settings);
  const vectorOf = async (model, value = 'hi') =>
    (await embed({ model: openai.embedding(model), value })).embedding;

  const calls = {
    embedding: (id, options) => embed({ model: openai.embedding(id), value: 'hi', ...options }),
    image: (id, options) => generateImage({ model: openai.image(id), prompt: 'a cat', ...options }),
    speech: (id, options) => generateSpeech({ model: openai.speech(id), text: 'hi', ...options }),
    transcription: (id, options) =>
      transcribe({ model: openai.transcription(id), audio: Uint8Array.of(255, 251, 0), ...options }),
    reranking: (id, options) =>
      rerank({
        model: createCohere(settings).reranking(id),
        query: 'red fox',
        documents: ['a dog', 'Red fox', 'a fox'],
        ...options,
      }),
  };

  it('gives one vector for a model and an input, as numbers and as base64', async () => {
    const { data } = await client.embeddings.create({ model: 'A', input: ['hi', 'ho'] });
    expect(data.map((item) => item.embedding)).toEqual([await vectorOf('A'), await vectorOf('A', 'ho')]);
    expect(await vectorOf('A')).not.toEqual(await vectorOf('A', 'ho'));
    expect(await vectorOf('A')).not.toEqual(await vectorOf('B'));
  });

  it("takes a vector's length from the script, or else the request", async () => {
    const lengthOf = async (model) =>
      (await client.embeddings.create({ model, input: 'hi', dimensions: 5 })).data[0].embedding.length;
    expect([await lengthOf('short'), await lengthOf('A'), (await vectorOf('A')).length]).toEqual([3, 5, 8]);
  });

  it('ranks, draws, speaks and transcribes', async () => {
    expect((await calls.reranking('A', { topN: 2 })).rerankedDocuments).toEqual(['Red fox', 'a fox']);
    expect((await calls.image('A')).image.mediaType).toBe('image/png');
    expect(Buffer.from((await calls.speech('A')).audio.uint8Array).toString()).toBe('Answer from A.');
    expect((await calls.transcription('A')).text).toBe('Answer from A.');
  });

  it('keeps the bytes of an upload', async () => {
    const file = new File([Uint8Array.of(255, 0, 128)], 'a.mp3');
    expect(await client.audio.transcriptions.create({ model: 'T', file, response_format: 'text' })).toBe(
      'Answer from T.',
    );
    expect([...(await mock.requests('T')[0].body.file.bytes())]).toEqual([255, 0, 128]);
  });

  it.each(Object.entries(calls))('fails and stalls a call for %s', async (_kind, call) => {
    await expect(call('down', { maxRetries: 0 })).rejects.toMatchObject({
      statusCode: 503,
      message: 'Busy.',
    });
    const caller = new AbortController();
    mock.nextRequest('silent').then(() => caller.abort());
    await expect(call('silent', { abortSignal: caller.signal })).rejects.toMatchObject({
      name: 'AbortError',
    });
  });
});
