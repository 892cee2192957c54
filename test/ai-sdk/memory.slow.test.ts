import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { withFallbacks } from 'fallchain/ai-sdk';
import { expect, test } from 'vitest';
import { ask, endpoint } from './providers.ts';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test("failed attempts' request bodies are not kept while the call goes on", async () => {
  const bodies = [];
  let alive: number;
  const watched = (model, isLast) => ({
    specificationVersion: 'v4',
    provider: 'watched',
    modelId: 'model',
    doGenerate() {},
    async doStream(params) {
      if (isLast) {
        await new Promise(setImmediate);
        collectGarbage();
        alive = bodies.filter((body) => body.deref()).length;
      }
      const result = await model.doStream(params);
      bodies.push(new WeakRef(result.request.body));
      return result;
    },
  });
  const failing = Array.from({ length: 6 }, () =>
    watched(endpoint('Compatible', [{ text: '' }]).model, false),
  );
  const model = withFallbacks(failing[0], [...failing.slice(1), watched(endpoint('OpenAI').model, true)], {
    logger: {},
  });
  expect((await ask(true, { model })).text).toBe('From OpenAI.');
  // The first failure is kept for the caller, and the latest is still being handled.
  expect([bodies.length, alive <= 2]).toEqual([7, true]);
});
