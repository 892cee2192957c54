import { wrapLanguageModel } from 'ai';
import { createFallback } from 'ai-fallback';
import { createRetryableModel } from 'ai-retry/language-model';
import { fallbackChains, fallbackMiddleware } from 'fallchain/ai-sdk';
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

export function subjects({ chunks, messages, chainLength }) {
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
  };
}
