import { streamText, wrapLanguageModel } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { expect, test } from 'vitest';
import { instantModel } from '../../bench/overhead/ai-sdk.ts';
import { MAX_BOOKKEEPING_CHUNKS, MAX_HELD_CHUNKS } from '../../src/stream/hold-back.ts';

async function meetEndlessStream(delta, options) {
  const source = { sent: 0, cancelled: false };
  const stream = new ReadableStream({
    pull(controller) {
      source.sent++;
      controller.enqueue({ type: 'text-delta', id: '0', delta });
    },
    cancel() {
      source.cancelled = true;
    },
  });
  const switches = [];
  const middleware = fallbackMiddleware([instantModel('backup', 1)], {
    ...options,
    logger: {},
    onSwitch: (event) => switches.push(event.error.message),
  });
  const model = wrapLanguageModel({ model: new MockLanguageModelV4({ doStream: { stream } }), middleware });
  return { text: await streamText({ model, prompt: 'Hello' }).text, switches, ...source };
}

test('a stream of endless bookkeeping is left at the limit', async () => {
  const { text, switches, sent, cancelled } = await meetEndlessStream('');
  expect({ text, cancelled }).toEqual({ text: 'word ', cancelled: true });
  expect(switches).toEqual([expect.stringContaining(`over ${MAX_BOOKKEEPING_CHUNKS} chunks and no output`)]);
  expect(sent).toBeLessThan(MAX_BOOKKEEPING_CHUNKS + 5);
});

test('commit: complete holds an endless answer only up to its limit', async () => {
  const { text, switches, sent, cancelled } = await meetEndlessStream('x', { commit: 'complete' });
  expect({ text, cancelled }).toEqual({ text: 'word ', cancelled: true });
  expect(switches).toEqual([expect.stringContaining(`over ${MAX_HELD_CHUNKS} chunks`)]);
  expect(sent).toBeLessThan(MAX_HELD_CHUNKS + 5);
});
