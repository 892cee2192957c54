import { createHash } from 'node:crypto';
import type { Reply } from '../reply.ts';
import type { MockRequest } from '../types.ts';
import { openaiError } from './openai-errors.ts';
import { type PlainWire, unixSeconds } from './wire.ts';

type Body = MockRequest['body'];

const DEFAULT_DIMENSIONS = 8;
const ONE_PIXEL_PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==';

/** A unit vector that depends on nothing but the model and the input. */
function vector(model: string, input: unknown, dimensions: number): Float32Array {
  const hash = createHash('shake256', { outputLength: dimensions }).update(JSON.stringify([model, input]));
  const values = Float32Array.from(hash.digest(), (byte) => byte - 127.5);
  const length = Math.hypot(...values);
  return values.map((value) => value / length);
}

function embeddings({ model, dimensions, usage }: Reply, body: Body): object {
  // A list of numbers is one input, given as tokens.
  const isList = Array.isArray(body.input) && typeof body.input[0] !== 'number';
  const inputs: unknown[] = isList ? body.input : [body.input];
  const data = inputs.map((input, index) => {
    const values = vector(model, input, dimensions ?? body.dimensions ?? DEFAULT_DIMENSIONS);
    const base64 = body.encoding_format === 'base64';
    const embedding = base64 ? Buffer.from(values.buffer).toString('base64') : [...values];
    return { object: 'embedding', index, embedding };
  });
  return { object: 'list', model, data, usage: { prompt_tokens: usage.input, total_tokens: usage.input } };
}

function wordsOf(text: unknown): Set<string> {
  return new Set(
    JSON.stringify(text ?? '')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu),
  );
}

/** Scores each document by the share of the query's words that it holds. */
function ranking({ id }: Reply, { query, documents = [], top_n }: Body): object {
  const asked = [...wordsOf(query)];
  const results = (documents as unknown[]).map(wordsOf).map((words, index) => ({
    index,
    relevance_score: asked.filter((word) => words.has(word)).length / (asked.length || 1),
  }));
  results.sort((a, b) => b.relevance_score - a.relevance_score);
  return { id, results: results.slice(0, top_n ?? undefined), meta: { billed_units: { search_units: 1 } } };
}

function images({ text }: Reply, { n }: Body): object {
  const data = Array.from({ length: n ?? 1 }, () => ({ b64_json: ONE_PIXEL_PNG, revised_prompt: text }));
  return { created: unixSeconds(), data };
}

const wantsText = (body: Body): boolean => ['text', 'srt', 'vtt'].includes(body.response_format);

export const OTHER_MODELS: readonly PlainWire[] = [
  { name: 'openai-embeddings', path: /\/embeddings$/, plain: embeddings, error: openaiError },
  { name: 'openai-images', path: /\/images\/(?:generations|edits)$/, plain: images, error: openaiError },
  {
    name: 'openai-speech',
    path: /\/audio\/speech$/,
    contentType: () => 'audio/mpeg',
    plain: ({ text }) => text,
    error: openaiError,
  },
  {
    name: 'openai-transcriptions',
    path: /\/audio\/(?:transcriptions|translations)$/,
    contentType: (body) => (wantsText(body) ? 'text/plain' : 'application/json'),
    plain: ({ text }, body) => (wantsText(body) ? text : { text }),
    error: openaiError,
  },
  {
    name: 'cohere-rerank',
    path: /\/rerank$/,
    plain: ranking,
    error(...args) {
      const { status, body } = openaiError(...args);
      return { status, body: { message: body.error.message } };
    },
  },
];
