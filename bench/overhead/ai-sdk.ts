import { wrapLanguageModel } from 'ai';
import { createFallback } from 'ai-fallback';
import { createRetryableModel as retryableEmbedding } from 'ai-retry/embedding-model';
import { createRetryableModel as retryableImage } from 'ai-retry/image-model';
import { createRetryableModel } from 'ai-retry/language-model';
import { fallbackChains, fallbackMiddleware, withFallbacks } from 'fallchain/ai-sdk';
import { inChild } from '../support/in-child.ts';
import { printTable, rounded } from '../support/table.ts';
import { roleAt, slottedFallbacks, times } from './shapes.ts';

const ending = {
  finishReason: { unified: 'stop', raw: 'stop' },
  usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
};

export function instantModel(modelId, chunks) {
  const parts = [
    { type: 'stream-start', warnings: [] },
    { type: 'response-metadata', modelId },
    { type: 'text-start', id: '0' },
    ...times(chunks, () => ({ type: 'text-delta', id: '0', delta: 'word ' })),
    { type: 'text-end', id: '0' },
    { type: 'finish', ...ending },
  ];
  const doStream = async () => {
    let sent = 0;
    const pull = (stream) => (sent < parts.length ? stream.enqueue(parts[sent++]) : stream.close());
    return { stream: new ReadableStream({ pull }) };
  };
  const doGenerate = async () => ({
    content: [{ type: 'text', text: 'word' }],
    response: { modelId },
    warnings: [],
    ...ending,
  });
  return {
    specificationVersion: 'v4',
    provider: 'instant',
    modelId,
    supportedUrls: {},
    doGenerate,
    doStream,
  };
}

/** The least that any wrapper can do and still switch mid-stream: copy the parts, with no back-pressure. */
const copying = (model) => ({
  async doStream(options) {
    const reader = (await model.doStream(options)).stream.getReader();
    async function start(stream) {
      for (;;) {
        const { done, value } = await reader.read();
        if (done) return stream.close();
        stream.enqueue(value);
      }
    }
    return { stream: new ReadableStream({ start }) };
  },
});

const vector = times(1536, Math.random);
const instantly = (result) => async () => ({ ...result, warnings: [], response: {} });

/** For each other kind of model: its method, a call's options, the model's own fields, and ai-retry's wrapper. */
const KINDS = {
  embedding: [
    'doEmbed',
    { values: times(100, String) },
    { doEmbed: instantly({ embeddings: times(100, () => vector) }) },
    retryableEmbedding,
  ],
  reranking: [
    'doRerank',
    { query: 'query', documents: { type: 'text', values: times(100, String) } },
    { doRerank: instantly({ ranking: [{ index: 0, relevanceScore: 1 }] }) },
  ],
  image: [
    'doGenerate',
    { prompt: 'A cat.', n: 1 },
    { maxImagesPerCall: 1, doGenerate: instantly({ images: ['image'] }) },
    retryableImage,
  ],
  speech: ['doGenerate', { text: 'Hello.' }, { doGenerate: instantly({ audio: 'audio' }) }],
  transcription: ['doGenerate', { audio: 'audio' }, { doGenerate: instantly({ text: 'Hello.' }) }],
};

function subjectsOfKind(kind) {
  const [method, options, fields, retryable] = KINDS[kind];
  const [model, backup] = times(2, () => ({
    specificationVersion: 'v4',
    provider: 'instant',
    modelId: kind,
    ...fields,
  }));
  const calling = (subject) => () => subject[method](options);
  return {
    bare: calling(model),
    fallchain: calling(withFallbacks(model, [backup])),
    ...(retryable && { 'ai-retry': calling(retryable({ model, retries: [backup] })) }),
  };
}

export function subjects({ kind, chunks, messages, chainLength }) {
  if (kind) return subjectsOfKind(kind);
  const models = times(chainLength, (index) => instantModel(`model-${index}`, chunks));
  const [model, ...backups] = models;
  const prompt = times(messages, (index) => ({
    role: roleAt(index, messages),
    content: [{ type: 'text', text: `message ${index}` }],
  }));
  const streaming = (subject) => async () => {
    const reader = (await subject.doStream({ prompt })).stream.getReader();
    while (!(await reader.read()).done);
  };
  const calling = chunks ? streaming : (subject) => () => subject.doGenerate({ prompt });
  const chains = fallbackChains(slottedFallbacks(chainLength), { instant: (id) => instantModel(id, chunks) });
  return {
    bare: calling(model),
    fallchain: calling(chains('Auto')),
    'fallchain, inline': calling(wrapLanguageModel({ model, middleware: fallbackMiddleware(backups) })),
    'ai-fallback': calling(createFallback({ models })),
    'ai-retry': calling(createRetryableModel({ model, retries: backups })),
    ...(chunks > 0 && { 'a plain copy': calling(copying(model)) }),
  };
}

export async function overheadOfKinds() {
  const rows = [];
  for (const kind of Object.keys(KINDS)) {
    const figures = await inChild(new URL('measure.ts', import.meta.url), 'measure', 'ai-sdk', { kind });
    const columns = ['bare', 'fallchain', 'ai-retry'].map((name) => [
      name,
      name in figures ? rounded(figures[name]) : '',
    ]);
    rows.push({ Kind: kind, ...Object.fromEntries(columns) });
  }
  printTable('ai-sdk, other kinds of model: µs a call for the bare model, and µs added to it', rows);
}
