import { createFallbacks } from 'fallchain';
import { onTestFinished, vi } from 'vitest';

export const httpError = (status, headers = {}) =>
  Object.assign(new Error(`HTTP ${status}`), { status, headers });

export const after = (ms, value, signal) =>
  new Promise((resolve, reject) => {
    const timer = ms === Infinity ? undefined : setTimeout(resolve, ms, value);
    signal?.addEventListener('abort', () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });

/** The core alone, on a fake clock. `models` are by name; any other answers with its name at once. */
export function core(options = {}, models = {}) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const lines = [];
  const log = (line) => void lines.push(line);
  const fallbacks = createFallbacks({
    chains: [{ id: 'Auto', entries: ['a/A', 'b/B', 'c/C'] }],
    logger: { info: log, warn: log, error: log },
    ...options,
  });
  const asked = [];
  const begin = (settings = {}, chain = 'Auto') =>
    fallbacks.run(
      chain,
      (route, { signal }) => {
        const name = route.id ?? route.model;
        asked.push(name);
        return models[name]?.(signal, route) ?? name;
      },
      settings,
    );
  const call = async (settings, chain) => {
    let outcome;
    const done = (value) => {
      outcome = { value };
    };
    begin(settings, chain).then(done, done);
    await vi.advanceTimersByTimeAsync(0);
    while (!outcome) await vi.advanceTimersToNextTimerAsync();
    return outcome.value;
  };
  return { fallbacks, models, asked, lines, begin, call };
}
