import { createAnthropic } from '@ai-sdk/anthropic';
import { createCohere } from '@ai-sdk/cohere';
import { createOpenAI } from '@ai-sdk/openai';
import { cosineSimilarity, embed, embedMany, generateText, rerank } from 'ai';
import { attemptsOf } from 'fallchain';
import { withFallbacks } from 'fallchain/ai-sdk';
import { answer, overloaded, startMockProvider } from 'fallchain/testing';

// A mock stands in for two sites of each provider, and the east one is down for every step.
const mock = await startMockProvider();
const downInEast = (text?: string) => (request: { url: string }) =>
  request.url.includes('/east/') ? overloaded() : answer({ text });
mock.script({
  'text-embedding-3-small': downInEast(),
  'rerank-v3.5': downInEast(),
  'claude-haiku-4-5': downInEast(),
  'gpt-5-mini': downInEast('Refunds take five working days.'),
});
const east = { baseURL: `${mock.url}/east/v1`, apiKey: 'mock-east-key' };
const west = { baseURL: `${mock.url}/west/v1`, apiKey: 'mock-west-key' };

// Vectors of different models cannot be compared, so the backup is the same model at another site.
const embedder = withFallbacks(
  { model: createOpenAI(east).embedding('text-embedding-3-small'), id: 'east' },
  [{ model: createOpenAI(west).embedding('text-embedding-3-small'), id: 'west' }],
);
const reranker = withFallbacks({ model: createCohere(east).reranking('rerank-v3.5'), id: 'east' }, [
  { model: createCohere(west).reranking('rerank-v3.5'), id: 'west' },
]);
const writer = withFallbacks(createAnthropic(east)('claude-haiku-4-5'), [createOpenAI(west)('gpt-5-mini')]);

/** How many of the nearest documents the reranker sees. */
const CANDIDATES = 20;
const question = 'How long do refunds take?';
const documents = [
  'Orders ship within two days.',
  'Refunds take five working days.',
  'Gift cards do not expire.',
  'Support answers on weekdays.',
];

const index = await embedMany({ model: embedder, values: documents });
const { embedding } = await embed({ model: embedder, value: question });
const nearest = index.embeddings
  .map((vector, at) => ({ text: index.values[at] as string, score: cosineSimilarity(embedding, vector) }))
  .sort((one, other) => other.score - one.score)
  .slice(0, CANDIDATES)
  .map(({ text }) => text);
const ranked = await rerank({ model: reranker, query: question, documents: nearest, topN: 1 });
const reply = await generateText({ model: writer, prompt: `${ranked.rerankedDocuments[0]}\n\n${question}` });

for (const [step, result] of Object.entries({ embed: index, rerank: ranked, answer: reply })) {
  const attempts = attemptsOf(result).map(({ route, code }) => `${route} (${code ?? 'answered'})`);
  console.log(`${step}: ${attempts.join(', ')}`);
}
console.log(`Source: ${ranked.rerankedDocuments[0]}\nAnswer: ${reply.text}`);
await mock.close();
