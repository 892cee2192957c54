import { wrapLanguageModel } from 'ai';
import { createFallbacks } from 'fallchain';
import { fallbackMiddleware } from 'fallchain/ai-sdk';
import { overloaded, stall } from 'fallchain/testing';
import { afterEach, expect, test, vi } from 'vitest';
import { ask, rig } from './support.ts';

afterEach(() => vi.useRealTimers());

/** The bench that a route earns once it has failed for two minutes, at one call a second and with no copies. */
async function settledBenchMs(primary, firstOutputTimeoutMs) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const { chat } = rig({ primary });
  let benchMs;
  const fallbacks = createFallbacks({
    firstOutputTimeoutMs,
    hedgeAfterMs: 'off',
    logger: {},
    onSwitch: () => {
      benchMs = fallbacks.status()[0]?.until - Date.now();
    },
  });
  const middleware = fallbackMiddleware([chat('backup')], fallbacks);
  const model = wrapLanguageModel({ model: chat('primary'), middleware });
  for (let second = 0; second < 120; second++) {
    ask(model);
    await vi.advanceTimersByTimeAsync(1_000);
  }
  return benchMs;
}

test.each([
  ['a quick failure earns the whole bench', overloaded(), 5_000, 20],
  ['the time that a probe hung counts as served', stall('request'), 5_000, 15],
  ['a long hang still earns half of it', stall('request'), 25_000, 10],
])('%s', async (_title, primary, limitMs, seconds) => {
  expect(Math.round((await settledBenchMs(primary, limitMs)) / 1_000)).toBe(seconds);
});
